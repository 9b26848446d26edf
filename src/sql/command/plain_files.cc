#include "sql/command/plain_files.h"

#include <algorithm>
#include <map>

#include <arrow/type.h>
#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "sql/command/orc_snapshot.h"
#include "sql/command/sql_text.h"
#include "sql/dialect/lexer.h"
#include "storage/path.h"

namespace lakelet::sql {
namespace {

void AddFiles(Storage& storage, const std::string& folder, std::vector<std::string>& files) {
  for (const FileInfo& file : storage.List(folder)) {
    const bool is_partition = file.is_folder && file.name.find('=') != std::string::npos;
    if (file.name.starts_with('.') || (file.name.starts_with('_') && !is_partition)) continue;
    if (file.is_folder) {
      AddFiles(storage, JoinPath(folder, file.name), files);
    } else if (file.size_bytes > 0) {
      files.push_back(JoinPath(folder, file.name));
    }
  }
}

bool IsPattern(std::string_view path) { return path.find_first_of("*?[") != std::string::npos; }

/// A path that is no folder stands for itself: a file, or a pattern for DuckDB to expand.
std::vector<std::string> ListFiles(Storage& storage, const std::string& path) {
  const auto info = storage.Stat(path);
  if (!info && !IsPattern(path)) {
    Fail(ErrorKind::kNotFound, "the path {} does not exist", path);
  }
  if (!info || !info->is_folder) return {path};
  std::vector<std::string> files;
  AddFiles(storage, path, files);
  if (files.empty()) Fail(ErrorKind::kNotFound, "the folder {} holds no data files", path);
  return files;
}

/// A call of one of DuckDB's file readers.
struct Reader {
  std::string format;
  std::vector<std::string> files;
  std::map<std::string, std::string> arguments;

  [[nodiscard]] std::string Text() const {
    std::vector<std::string> quoted;
    std::ranges::transform(files, std::back_inserter(quoted), QuoteString);
    std::string text = fmt::format("read_{}([{}]", format, Join(quoted, ", "));
    for (const auto& [name, value] : arguments) text += fmt::format(", {} => {}", name, value);
    return text + ")";
  }

  [[nodiscard]] Subquery All() const { return {"SELECT * FROM " + Text()}; }
};

/// Spark's options that become a text argument of DuckDB's CSV reader.
const Options& CsvTextOptions() {
  static const Options kOptions = {{"sep", "delim"},         {"delimiter", "delim"},
                                   {"quote", "quote"},       {"escape", "escape"},
                                   {"nullvalue", "nullstr"}, {"comment", "comment"},
                                   {"encoding", "encoding"}};
  return kOptions;
}

void CheckOptions(const std::string& format, const Options& options) {
  for (const auto& [key, value] : options) {
    const bool is_automatic = key == "multiline" || key == "mergeschema";
    const bool is_csv = key == "header" || key == "inferschema" || CsvTextOptions().contains(key);
    if (!is_automatic && !(is_csv && format == "csv")) {
      Fail(ErrorKind::kUnsupported, "the {} option '{}' is not supported", format, key);
    }
  }
}

/// Nothing about the layout is guessed, so no line is passed over as a title or a comment.
void ConfigureCsv(Engine& engine, const DataSource& source, Reader& reader) {
  const bool has_header = GetBoolOption(source.options, "header", false);
  auto& arguments = reader.arguments;
  arguments.insert({{"header", fmt::to_string(has_header)},
                    {"delim", "','"},
                    {"quote", "'\"'"},
                    {"comment", "''"},
                    {"skip", "0"}});
  for (const auto& [key, argument] : CsvTextOptions()) {
    if (const auto value = FindOption(source.options, key))
      arguments[argument] = QuoteString(*value);
  }
  if (source.columns.empty() && GetBoolOption(source.options, "inferschema", false)) {
    arguments.insert(
        {{"sample_size", "-1"}, {"dateformat", "'%Y-%m-%d'"}, {"timestampformat", "'iso'"}});
  } else {
    arguments["all_varchar"] = "true";
  }
  if (has_header) return;
  arguments.erase("union_by_name");
  Reader first = reader;
  first.files.resize(1);
  first.arguments["hive_partitioning"] = "false";
  std::vector<std::string> names = engine.ColumnNames(first.All());
  for (size_t i = 0; i < names.size(); ++i) names[i] = fmt::format("'_c{}'", i);
  arguments["names"] = "[" + Join(names, ", ") + "]";
}

/// The columns come from every row, not from a sample, and objects never become maps.
void ConfigureJson(Engine& engine, Reader& reader) {
  Reader sniffer = reader;
  sniffer.arguments.insert({{"sample_size", "-1"},
                            {"maximum_sample_files", "-1"},
                            {"records", "'true'"},
                            {"map_inference_threshold", "-1"},
                            {"field_appearance_threshold", "0"}});
  std::vector<std::string> columns;
  for (const auto& [name, type] : engine.JsonColumns(sniffer.All())) {
    columns.push_back(QuoteString(name) + ": " + QuoteString(type));
  }
  reader.arguments.erase("union_by_name");
  reader.arguments["columns"] = "{" + Join(columns, ", ") + "}";
}

/// Declared columns match a CSV file's by position, and others by name.
std::string SelectDeclared(const DataSource& source, const Reader& reader) {
  std::vector<std::string> names;
  std::vector<std::string> values;
  for (const FieldPtr& column : source.columns) {
    const std::string name = Backticked(column->name());
    names.push_back(name);
    values.push_back(fmt::format("CAST(f.{0} AS {1}) AS {0}", name, SqlTypeName(*column)));
  }
  return fmt::format("SELECT {} FROM {} AS f{}", Join(values, ", "), reader.Text(),
                     reader.format == "csv" ? "(" + Join(names, ", ") + ")" : "");
}

/// Leaves out the columns that DuckDB makes of the folders in the path itself.
std::string ExceptFolderColumns(std::string_view path) {
  std::vector<std::string> names;
  for (const std::string_view part : SplitText(path, '/')) {
    if (std::ranges::count(part, '=') == 1) names.emplace_back(part.substr(0, part.find('=')));
  }
  return names.empty() ? "" : " EXCEPT (" + JoinNames(names, ", ") + ")";
}

}  // namespace

bool IsFileFormat(std::string_view format) {
  const std::string name = ToLower(format);
  return name == "parquet" || name == "orc" || name == "csv" || name == "json";
}

Relation ReadPlainFiles(const Context& context, const DataSource& source) {
  const std::string format = ToLower(source.format);
  if (!IsFileFormat(format)) {
    Fail(ErrorKind::kUnsupported, "the format '{}' is not supported", source.format);
  }
  CheckOptions(format, source.options);
  const std::string path = NormalizeLocation(source.path);
  Reader reader{format, ListFiles(*context.environment.storage, path)};
  if (format == "orc") {
    if (!source.columns.empty()) Fail(ErrorKind::kUnsupported, "ORC files take no column list");
    return Scan{OrcSnapshot(context.environment.storage, path, reader.files), path};
  }
  // As in Spark, a folder such as `a=1` is a column only if it lies beneath the path.
  const bool partitioned =
      ParentPath(reader.files.front()).find('=', path.size()) != std::string::npos;
  if (!partitioned) reader.arguments["hive_partitioning"] = "false";
  if (reader.files.size() > 1 || IsPattern(path)) reader.arguments["union_by_name"] = "true";
  if (format == "csv") ConfigureCsv(*context.engine, source, reader);
  if (format == "json") ConfigureJson(*context.engine, reader);
  if (!source.columns.empty()) return Subquery{SelectDeclared(source, reader)};
  return Subquery{fmt::format("SELECT *{} FROM {}", partitioned ? ExceptFolderColumns(path) : "",
                              reader.Text())};
}

}  // namespace lakelet::sql

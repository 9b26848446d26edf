#include "cli/printer.h"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <fmt/format.h>

#include "base/error.h"
#include "cli/value_text.h"

namespace lakelet::cli {
namespace {

/// Writes the text and clears it.
void Flush(std::string& text) {
  const bool written =
      std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
  text.clear();
  if (written) return;
  Fail(ErrorKind::kIo, "cannot write the result: {}", std::generic_category().message(errno));
}

/// An empty string is quoted, which sets it apart from NULL.
void AppendCsvField(std::string_view text, std::string& out) {
  if (!text.empty() && text.find_first_of(",\"\r\n") == std::string_view::npos) {
    out += text;
    return;
  }
  out += '"';
  for (const char c : text) out.append(c == '"' ? 2 : 1, c);
  out += '"';
}

void AppendCsv(const arrow::Array& array, int64_t row, std::string& out) {
  if (array.IsNull(row)) return;
  std::string text;
  AppendHiveText(array, row, text);
  AppendCsvField(text, out);
}

/// A format with one line for each row.
struct LineFormat {
  void (*append)(const arrow::Array&, int64_t, std::string&);
  std::string header;
  /// What comes before each column.
  std::vector<std::string> prefixes;
  std::string line_end = "\n";
};

LineFormat DescribeLines(OutputFormat format, const arrow::Schema& schema) {
  LineFormat lines{AppendHiveText};
  for (const std::string& name : schema.field_names()) {
    const bool first = lines.prefixes.empty();
    std::string& prefix = lines.prefixes.emplace_back();
    if (!first) prefix = format == OutputFormat::kTsv ? "\t" : ",";
    if (format == OutputFormat::kCsv) AppendCsvField(name, lines.header += prefix);
    if (format == OutputFormat::kJsonLines) {
      if (first) prefix = "{";
      AppendJsonString(name, prefix);
      prefix += ':';
    }
  }
  if (format == OutputFormat::kCsv) {
    lines.append = AppendCsv;
    lines.header += '\n';
  } else if (format == OutputFormat::kJsonLines) {
    lines.append = AppendJson;
    lines.line_end = "}\n";
  }
  return lines;
}

class LinePrinter : public Printer {
 public:
  explicit LinePrinter(LineFormat format) : format_(std::move(format)), text_(format_.header) {}

  void Add(const arrow::RecordBatch& batch) override {
    const std::vector<ArrayPtr>& columns = batch.columns();
    for (int64_t row = 0; row < batch.num_rows(); ++row) {
      for (size_t column = 0; column < columns.size(); ++column) {
        text_ += format_.prefixes[column];
        format_.append(*columns[column], row, text_);
      }
      text_ += format_.line_end;
    }
    Flush(text_);
  }

  void Finish() override { Flush(text_); }

 private:
  LineFormat format_;
  std::string text_;
};

/// In terminal cells, as fmt counts them when it pads.
size_t DisplayWidth(std::string_view text) {
  const size_t room = 2 * text.size();
  return room - (fmt::formatted_size("{:<{}}", text, room) - text.size());
}

/// A cell's lines. Stored text must not steer the terminal, so control characters are spelled out.
using Cell = std::vector<std::string>;

Cell MakeCell(std::string_view text, bool is_binary) {
  Cell lines(1);
  for (const unsigned char c : text) {
    if (c == '\n' && !is_binary) {
      lines.emplace_back();
    } else if (c < ' ' || c == '\x7f' || (is_binary && c > '~')) {
      lines.back() += fmt::format("\\x{:02X}", c);
    } else {
      lines.back() += static_cast<char>(c);
    }
  }
  return lines;
}

/// The first rows settle the widths; a longer value after them sticks out.
class TablePrinter : public Printer {
 public:
  explicit TablePrinter(const arrow::Schema& schema) : widths_(schema.num_fields()) {
    rows_.emplace_back();
    for (const FieldPtr& field : schema.fields()) {
      rows_.back().push_back(MakeCell(field->name(), false));
      const arrow::Type::type id = field->type()->id();
      align_right_.push_back(arrow::is_numeric(id) || arrow::is_decimal(id));
    }
  }

  void Add(const arrow::RecordBatch& batch) override {
    for (int64_t row = 0; row < batch.num_rows(); ++row) {
      rows_.emplace_back();
      for (const ArrayPtr& column : batch.columns()) {
        std::string text;
        AppendHiveText(*column, row, text);
        rows_.back().push_back(MakeCell(text, column->type_id() == arrow::Type::BINARY));
      }
    }
    if (rows_.size() > kRowsToMeasure) PrintRows();
  }

  void Finish() override {
    PrintRows();
    text_ = rule_;
    Flush(text_);
  }

 private:
  static constexpr size_t kRowsToMeasure = 1000;

  void Measure() {
    for (size_t column = 0; column < widths_.size(); ++column) {
      for (const auto& row : rows_) {
        for (const std::string& line : row[column]) {
          widths_[column] = std::max(widths_[column], DisplayWidth(line));
        }
      }
      rule_ += "+" + std::string(widths_[column] + 2, '-');
    }
    rule_ += "+\n";
  }

  void AppendRow(const std::vector<Cell>& row) {
    for (size_t line = 0, height = 1; line < height; ++line) {
      for (size_t column = 0; column < row.size(); ++column) {
        height = std::max(height, row[column].size());
        const std::string_view text =
            line < row[column].size() ? row[column][line] : std::string_view();
        text_ += align_right_[column] ? fmt::format("| {:>{}} ", text, widths_[column])
                                      : fmt::format("| {:<{}} ", text, widths_[column]);
      }
      text_ += "|\n";
    }
  }

  void PrintRows() {
    if (rule_.empty()) {
      Measure();
      text_ = rule_;
      AppendRow(rows_.front());
      text_ += rule_;
      rows_.erase(rows_.begin());
    }
    for (const auto& row : rows_) AppendRow(row);
    rows_.clear();
    Flush(text_);
  }

  std::vector<size_t> widths_;
  std::vector<bool> align_right_;
  /// Not yet printed. At first that includes the header.
  std::vector<std::vector<Cell>> rows_;
  std::string rule_;
  std::string text_;
};

}  // namespace

std::unique_ptr<Printer> MakePrinter(OutputFormat format, const SchemaPtr& schema) {
  if (format == OutputFormat::kTable) return std::make_unique<TablePrinter>(*schema);
  return std::make_unique<LinePrinter>(DescribeLines(format, *schema));
}

}  // namespace lakelet::cli

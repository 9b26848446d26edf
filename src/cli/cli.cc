#include "cli/cli.h"

#include <unistd.h>

#include <map>

#include <CLI/CLI.hpp>

#include "cli/sql_command.h"

namespace lakelet::cli {
namespace {

constexpr int kExitUsage = 2;

/// A repeatable `--flag KEY=VALUE`.
void AddPairs(CLI::App& command, const std::string& flags, Options& pairs,
              const std::string& description) {
  const auto store = [&pairs, flags](const std::vector<std::string>& items) {
    for (const std::string& item : items) {
      const size_t equals = item.find('=');
      if (equals == 0 || equals == std::string::npos) {
        throw CLI::ValidationError(flags, "expected KEY=VALUE");
      }
      pairs[item.substr(0, equals)] = item.substr(equals + 1);
    }
  };
  command.add_option_function<std::vector<std::string>>(flags, store, description)
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

void AddSqlCommand(CLI::App& app, SqlArguments& arguments) {
  static const std::map<std::string, OutputFormat> kFormats = {{"table", OutputFormat::kTable},
                                                               {"tsv", OutputFormat::kTsv},
                                                               {"csv", OutputFormat::kCsv},
                                                               {"jsonl", OutputFormat::kJsonLines}};
  CLI::App& sql = *app.add_subcommand("sql", "Run Spark SQL from -e, -f or standard input");
  sql.add_option("--warehouse", arguments.session.warehouse,
                 "The folder of databases and tables (default: ./warehouse)")
      ->type_name("DIR");
  AddPairs(sql, "--conf,--hiveconf", arguments.settings, "A setting, as SET makes it");
  sql.add_option("--database", arguments.session.database, "The database to start in")
      ->type_name("NAME");
  AddPairs(sql, "--hivevar,-d,--define", arguments.session.variables, "What ${KEY} stands for");
  sql.add_option_function<std::string>(
         "--format", [&](const std::string& name) { arguments.format = kFormats.at(name); },
         "How to print rows (default: table on a terminal, else tsv)")
      ->transform(CLI::IsMember(kFormats, CLI::ignore_case))
      ->type_name("");
  auto* text = sql.add_option("-e", arguments.text, "Run these statements")->type_name("SQL");
  sql.add_option("-f", arguments.file, "Run the statements in this file")
      ->type_name("FILE")
      ->excludes(text);
}

}  // namespace

int Main(int argc, char** argv) {
  CLI::App app("Lakelet reads, writes and maintains lake tables, with no JVM.", "lakelet");
  app.set_version_flag("--version", "lakelet " LAKELET_VERSION);
  app.require_subcommand(1);
  SqlArguments arguments;
  arguments.format = isatty(STDOUT_FILENO) != 0 ? OutputFormat::kTable : OutputFormat::kTsv;
  AddSqlCommand(app, arguments);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kExitUsage;
  }
  return RunSql(std::move(arguments));
}

}  // namespace lakelet::cli

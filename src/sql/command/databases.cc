#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "sql/command/commands.h"

namespace lakelet::sql {
namespace {

/// Spark's patterns: `*` is any text and `|` separates alternatives. Hive 4 writes `%` for `*`.
bool Matches(const std::string& name, std::string_view pattern) {
  return std::ranges::any_of(SplitText(pattern, '|'), [&](std::string_view alternative) {
    std::string glob = ToLower(Trim(alternative));
    std::ranges::replace(glob, '%', '*');
    return fnmatch(glob.c_str(), name.c_str(), 0) == 0;
  });
}

std::set<std::string> ListTablesAndViews(const ShowNames& show, const Context& context) {
  const std::string database =
      show.within.empty() ? context.database : ResolveDatabase(context, show.within);
  RequireDatabase(context, database);
  std::set<std::string> names;
  for (const auto& [name, view] : context.views) names.insert(name);
  if (show.kind == ShowNames::Kind::kViews) return names;
  for (std::string& table : context.catalog->Tables(database)) names.insert(std::move(table));
  return names;
}

template <typename Names>
Result ListMatching(const std::string& column, const Names& names, const std::string& pattern) {
  std::vector<TextRow> rows;
  for (const std::string& name : names) {
    if (Matches(name, pattern)) rows.push_back({name});
  }
  return {StreamOf({column}, rows)};
}

}  // namespace

Result Run(const Use& use, Context& context) {
  const bool is_catalog =
      use.name.size() == 1 && EqualsIgnoreCase(use.name[0], context.catalog->name());
  const std::string database =
      is_catalog ? std::string(kDefaultDatabase) : ResolveDatabase(context, use.name);
  RequireDatabase(context, database);
  context.engine->SetCurrentNames(context.catalog->name(), database);
  context.database = database;
  return {};
}

Result Run(const CreateDatabase& create, Context& context) {
  const std::string database = ResolveDatabase(context, create.name);
  if (context.catalog->HasDatabase(database)) {
    if (create.if_not_exists) return {};
    Fail(ErrorKind::kAlreadyExists, "database {} already exists", database);
  }
  context.catalog->CreateDatabase(database);
  if (create.has_description) return {.notes = {"a database keeps no comment or properties"}};
  return {};
}

Result Run(const DropDatabase& drop, Context& context) {
  const std::string database = ResolveDatabase(context, drop.name);
  if (drop.if_exists && !context.catalog->HasDatabase(database)) return {};
  RequireDatabase(context, database);
  if (drop.cascade) {
    context.catalog->CheckDatabaseDroppable(database);
    for (const std::string& table : context.catalog->Tables(database)) {
      Run(DropTable{.name = {database, table}, .if_exists = true}, context);
    }
  }
  context.catalog->DropDatabase(database);
  return {};
}

Result Run(const DescribeDatabase& describe, Context& context) {
  const std::string database = ResolveDatabase(context, describe.name);
  RequireDatabase(context, database);
  return {StreamOf({"info_name", "info_value"},
                   {{"Catalog Name", std::string(context.catalog->name())},
                    {"Namespace Name", database},
                    {"Location", context.catalog->DatabaseLocation(database)}})};
}

Result Run(const ShowNames& show, Context& context) {
  if (show.kind == ShowNames::Kind::kCatalogs) {
    return ListMatching("catalog", std::set{std::string(context.catalog->name())}, show.pattern);
  }
  if (show.kind == ShowNames::Kind::kDatabases) {
    if (!show.within.empty()) ResolveDatabase(context, {Join(show.within, "."), ""});
    return ListMatching("namespace", context.catalog->Databases(), show.pattern);
  }
  return ListMatching(show.kind == ShowNames::Kind::kViews ? "viewName" : "tableName",
                      ListTablesAndViews(show, context), show.pattern);
}

}  // namespace lakelet::sql

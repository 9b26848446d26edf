#include "sql/command/context.h"

#include "base/error.h"
#include "base/text.h"
#include "catalog/formats.h"
#include "storage/path.h"

namespace lakelet::sql {
namespace {

TableEntry LocateByPath(const Name& name) {
  const Format* format = FindFormat(name[0]);
  if (format == nullptr) {
    Fail(ErrorKind::kUnsupported, "{}.`{}` is not in a table format that this statement supports",
         name[0], name[1]);
  }
  return {.format = format, .location = NormalizeLocation(name[1])};
}

}  // namespace

std::string ResolveDatabase(const Context& context, const Name& name) {
  if (name.size() > 2) Fail(ErrorKind::kInvalid, "{} has too many parts", Join(name, "."));
  if (name.size() == 2 && !EqualsIgnoreCase(name[0], context.catalog->name())) {
    Fail(ErrorKind::kNotFound, "catalog {} does not exist", name[0]);
  }
  return ToLower(name.back());
}

void RequireDatabase(const Context& context, const std::string& database) {
  if (!context.catalog->HasDatabase(database)) {
    Fail(ErrorKind::kNotFound, "database {} does not exist", database);
  }
}

TableName ResolveTableName(const Context& context, const Name& name, const std::string& database) {
  const Name within(name.begin(), name.end() - 1);
  return {within.empty() ? database : ResolveDatabase(context, within), ToLower(name.back())};
}

bool IsPathName(const Name& name) {
  return name.size() == 2 && name[1].find_first_of("/.*") != std::string::npos;
}

TableView LocateTable(const Context& context, const Name& name, const std::string& database) {
  if (IsPathName(name)) return {LocateByPath(name)};
  const TableName table = ResolveTableName(context, name, database);
  if (auto found = FindTableOrView(*context.catalog, table)) return *std::move(found);
  if (name.size() == 2 && FindFormat(name[0]) != nullptr &&
      !context.catalog->HasDatabase(table.database)) {
    return {LocateByPath(name)};
  }
  RequireDatabase(context, table.database);
  Fail(ErrorKind::kNotFound, "table {} does not exist", table.ToString());
}

TableView LocateTable(const Context& context, const Name& name) {
  if (FindView(context, name) != nullptr) {
    Fail(ErrorKind::kInvalid, "{} is a temporary view, and this statement needs a table", name[0]);
  }
  return LocateTable(context, name, context.database);
}

TableEntry LocateTarget(const Context& context, const Name& name) {
  TableView found = LocateTable(context, name);
  if (found.view != ReadOptions::View::kSnapshot) {
    Fail(ErrorKind::kInvalid, "{} is a read-only view; name the table {}", Join(name, "."),
         DisplayName(found.entry));
  }
  return std::move(found.entry);
}

std::unique_ptr<Table> OpenTable(const Context& context, const TableEntry& entry) {
  return entry.format->Open(context.environment, entry.location);
}

std::string DisplayName(const TableEntry& entry) {
  return entry.name.table.empty() ? entry.location : entry.name.ToString();
}

const TemporaryView* FindView(const Context& context, const Name& name) {
  if (name.size() != 1) return nullptr;
  const auto found = context.views.find(ToLower(name[0]));
  return found == context.views.end() ? nullptr : &found->second;
}

}  // namespace lakelet::sql

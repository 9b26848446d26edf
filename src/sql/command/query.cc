#include <utility>

#include "base/error.h"
#include "sql/command/commands.h"
#include "sql/command/sql_text.h"
#include "sql/command/statement_tables.h"

namespace lakelet::sql {

Result Run(const Query& query, Context& context) {
  return {context.engine->Run(QueryOf(context, query.text))};
}

Result Run(const Explain& explain, Context& context) {
  std::vector<TextRow> rows;
  for (std::string& line : context.engine->Explain(QueryOf(context, explain.query))) {
    rows.push_back({std::move(line)});
  }
  return {StreamOf({"plan"}, rows)};
}

Result Run(const CreateView& create, Context& context) {
  if (context.views.contains(create.name) && !create.replace) {
    if (create.if_not_exists) return {};
    Fail(ErrorKind::kAlreadyExists, "temporary view {} already exists", create.name);
  }
  auto views = context.views;
  views[create.name] = {create, context.database};
  std::swap(views, context.views);
  try {
    const size_t count =
        context.engine->ColumnNames(QueryOf(context, "SELECT * FROM " + Backticked(create.name)))
            .size();
    if (!create.columns.empty() && create.columns.size() != count) {
      Fail(ErrorKind::kInvalid, "view {} names {} columns, but its query gives {}", create.name,
           create.columns.size(), count);
    }
  } catch (const Error&) {
    context.views = std::move(views);
    throw;
  }
  return {};
}

}  // namespace lakelet::sql

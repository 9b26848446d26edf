#include "sql/syntax_errors.h"

#include <algorithm>
#include <string>

#include "sql/engine.h"

namespace lakelet::sql {
namespace {

struct Checker {
  Engine& engine;
  std::string_view text;

  /// `before` and `after` make a whole query of the fragment.
  void Check(std::string_view before, const Fragment& fragment, std::string_view after = "") const {
    if (fragment.empty()) return;
    try {
      engine.CheckSyntax(std::string(before).append(" ").append(fragment).append(after));
    } catch (const Error&) {
      const size_t offset = text.rfind(fragment);
      if (offset == std::string_view::npos) throw;
      const std::string_view earlier = text.substr(0, offset);
      std::string placed(before);
      placed.append(std::ranges::count(earlier, '\n'), '\n');
      const size_t column = offset - (earlier.rfind('\n') + 1);
      const size_t taken = placed.size() - (placed.rfind('\n') + 1);
      placed.append(column - std::min(column, taken), ' ');
      engine.CheckSyntax(placed.append(fragment).append(after));
    }
  }

  void Expression(const Fragment& fragment) const { Check("SELECT 1 WHERE", fragment); }
  void With(const Target& target) const { Check("", target.with, " SELECT 1"); }

  void Assignments(const std::vector<Assignment>& assignments) const {
    for (const Assignment& assignment : assignments) Expression(assignment.value);
  }

  void operator()(const Insert& insert) const {
    With(insert.target);
    for (const PartitionItem& item : insert.partition) Expression(item.value);
    for (const auto& row : insert.rows) {
      for (const Fragment& value : row) Expression(value);
    }
    Check("", insert.query);
  }

  void operator()(const Update& update) const {
    With(update.target);
    Assignments(update.assignments);
    Expression(update.condition);
  }

  void operator()(const Delete& deletion) const {
    With(deletion.target);
    Expression(deletion.condition);
  }

  void operator()(const Merge& merge) const {
    With(merge.target);
    Check("SELECT 1 FROM", merge.source);
    Expression(merge.condition);
    for (const auto* clauses : {&merge.matched, &merge.not_matched, &merge.not_matched_by_source}) {
      for (const MergeClause& clause : *clauses) {
        Expression(clause.condition);
        Assignments(clause.assignments);
      }
    }
  }

  void operator()(const CreateTable& create) const { Check("", create.query); }
  void operator()(const Explain& explain) const { Check("", explain.query); }
  void operator()(const auto& /*other*/) const {}
};

}  // namespace

void BlameFragment(Engine& engine, const Error& error, const Statement& statement,
                   std::string_view text) {
  if (std::string_view(error.what()).find(" of the query") == std::string_view::npos) return;
  std::visit(Checker{engine, text}, statement);
}

}  // namespace lakelet::sql

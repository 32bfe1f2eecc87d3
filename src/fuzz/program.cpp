#include "fuzz/program.hpp"

namespace clprobe::fuzz {
namespace {

void mark_written(const Expression& place, Uses& uses) {
  if (place.kind == Expression::Kind::variable) uses[place.value].is_written = true;
  if (place.kind == Expression::Kind::swizzle) mark_written(place.operands.front(), uses);
}

void note_use(const Expression& expression, Uses& uses) {
  if (expression.kind == Expression::Kind::variable) ++uses[expression.value].mentions;
  if (expression.kind != Expression::Kind::either) return;
  mark_written(expression.operands[1], uses);
  mark_written(expression.operands[2], uses);
}

}  // namespace

Uses uses_in(const Expression& expression) {
  Uses uses;
  for_each_part(expression, [&](const Expression& part) { note_use(part, uses); });
  return uses;
}

Uses uses_in(std::span<const Statement> block) {
  Uses uses;
  for_each_expression(block, [&](const Expression& part) { note_use(part, uses); });
  for_each_statement(block, [&](const Statement& statement) {
    if (statement.stores()) mark_written(statement.expressions.front(), uses);
  });
  return uses;
}

}  // namespace clprobe::fuzz

#include "fuzz/tidying.hpp"

#include <algorithm>

#include "fuzz/expressions.hpp"
#include "fuzz/interpreter.hpp"

namespace clprobe::fuzz {
namespace {

bool is_literal(const Expression& expression) {
  return expression.kind == Expression::Kind::literal;
}

// The operand that the whole equals, as in x + 0 and x * 0.
const Expression* equal_operand(const Expression& whole) {
  if (whole.operation == nullptr || whole.operands.size() != 2 || whole.shape.type.is_float())
    return nullptr;
  const std::string_view name = whole.operation->name;
  for (const std::size_t side : {1, 0}) {
    const auto& constant = whole.operands[side];
    if (!is_literal(constant)) continue;
    if (constant.value == 0 && text::has({"*", "&"}, name)) return &constant;
    const bool is_neutral =
        constant.value == 0
            ? text::has({"+", "|", "^"}, name) || (side == 1 && text::has({"-", "<<", ">>"}, name))
            : constant.value == 1 && (name == "*" || (side == 1 && name == "/"));
    if (is_neutral) return &whole.operands[1 - side];
  }
  return nullptr;
}

void tidy_expression(Expression& whole, const Program& program) {
  using Kind = Expression::Kind;
  auto& operands = whole.operands;
  for (auto& operand : operands) tidy_expression(operand, program);
  const bool is_foldable = whole.kind == Kind::conversion || whole.kind == Kind::swizzle ||
                           (whole.kind == Kind::vector && operands.size() == 1) ||
                           (whole.kind == Kind::operation && !whole.operation->is_function());
  if (whole.kind == Kind::work_item && program.dimensions > 1 &&
      program.group.at(whole.value) * program.groups.at(whole.value) == 1) {
    whole = number(whole.words.ends_with("_id") ? 0 : 1);
  } else if (is_foldable && std::all_of(operands.begin(), operands.end(), is_literal)) {
    try {
      whole = literal(whole.shape, constant_value(whole));
    } catch (const Undefined&) {
      // It stands where no work-item goes.
    }
  } else if (const auto* equal = equal_operand(whole)) {
    whole = Expression(*equal);
  }
}

}  // namespace

void tidy(Program& program) {
  for_each_statement(program.body, [&](Statement& statement) {
    for (auto& expression : statement.expressions) tidy_expression(expression, program);
  });
}

}  // namespace clprobe::fuzz

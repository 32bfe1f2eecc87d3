#include "reduce/doubts.hpp"

#include <algorithm>

#include "text/format.hpp"

namespace clprobe::reduce {
namespace {

// A switch, or a loop that returns, is given the benefit of the doubt.
bool may_end_without_return(const Code& code, const Statement& statement) {
  using enum Statement::Kind;
  const auto& parts = statement.parts;
  const auto may_end = [&](const Statement& part) { return may_end_without_return(code, part); };
  if (statement.kind == block) return std::all_of(parts.begin(), parts.end(), may_end);
  if (statement.kind == branch)
    return parts.size() < 2 || std::any_of(parts.begin(), parts.end(), may_end);
  return !code.has_any(statement.start, statement.end, "return goto");
}

}  // namespace

text::Strings doubts_in(const Candidate& candidate) {
  const Shape shape(candidate.tokens);
  const auto& code = shape.code;
  text::Strings doubts;
  for (const auto& item : shape.items) {
    if (!item.function || shape.is_kernel(item)) continue;
    const auto name = item.function->name;
    const bool gives_nothing = code.has_any(item.start, name, "void") && code[name - 1] != "*";
    if (!gives_nothing && may_end_without_return(code, item.body))
      doubts.push_back(text::format("'{}' may end without returning a value.", code[name].text));
  }
  for (const auto& variable : shape.variables()) {
    const auto name = variable.declarator.name;
    for (auto i = name + 1; code[i] == "["; i = code.partner(i) + 1) {
      if (integer_in(code[i + 1]) == 0 && code[i + 2] == "]")
        doubts.push_back(text::format("'{}' has no elements.", code[name].text));
    }
  }
  for (const auto& option : candidate.options) {
    if (text::has({"-cl-fast-relaxed-math", "-cl-finite-math-only", "-cl-unsafe-math-optimizations",
                   "-cl-no-signed-zeros"},
                  option))
      doubts.push_back(option + " lets a driver change the results of floating-point arithmetic.");
  }
  return doubts;
}

}  // namespace clprobe::reduce

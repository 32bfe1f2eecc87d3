#include "fuzz/traits.hpp"

#include <algorithm>

namespace clprobe::fuzz {
namespace {

void add_control_traits(const Block& block, const Traits& of_a_barrier, Traits& traits) {
  using Kind = Statement::Kind;
  for (const auto& statement : block) {
    auto inner = of_a_barrier;
    if (statement.kind == Kind::barrier) traits.insert(inner.begin(), inner.end());
    if (statement.kind == Kind::atomic) traits.insert(statement.words);
    if (statement.kind >= Kind::exit_block) traits.insert("jump");
    if (statement.kind == Kind::call) traits.insert("call");
    if (statement.kind == Kind::selection) traits.insert("switch");
    if (statement.kind == Kind::branch || statement.kind == Kind::selection)
      inner.insert("barrier-in-branch");
    if (statement.is_loop()) {
      traits.insert("loop");
      inner.insert("barrier-in-loop");
    }
    for (const auto& each : statement.blocks) add_control_traits(each, inner, traits);
  }
}

std::string trait_of(const Expression& part, const Program& program) {
  using Kind = Expression::Kind;
  if (part.kind == Kind::variable) {
    const auto& variable = program.variables[part.value];
    return variable.space == Variable::Space::member ? "struct"
           : variable.length > 0                     ? "array"
                                                     : "";
  }
  if (part.kind != Kind::operation)
    return part.kind == Kind::saturation ? "convert_sat"
           : part.kind == Kind::either   ? "pointer"
           : part.kind == Kind::call     ? "call"
                                         : "";
  const std::string name = part.operation->name;
  return part.operation->is_function()  ? name
         : name == "<<" || name == ">>" ? "shift"
         : name == "/" || name == "%"   ? "division"
                                        : "";
}

}  // namespace

Traits traits_of(const Program& program) {
  Traits traits;
  add_control_traits(program.body, {"barrier"}, traits);
  for_each_expression(program.body, [&](const Expression& part) {
    traits.insert({trait_of(part, program), part.shape.width > 1 ? "vector" : "",
                   part.shape.type.is_float() ? "float" : ""});
  });
  traits.erase("");
  return traits;
}

Traits telling_among(Traits traits) {
  if (traits.contains("barrier"))
    std::erase_if(traits, [](const std::string& trait) {
      return !trait.starts_with("barrier") && trait != "jump";
    });
  // A function's fault may show with vectors for one seed, and with scalars for another.
  const auto is_function = [](const std::string& trait) {
    return find_operation(trait) != nullptr;
  };
  if (std::any_of(traits.begin(), traits.end(), is_function)) traits.erase("vector");
  return traits;
}

}  // namespace clprobe::fuzz

// Conversions from each integer type to each other.
#include "integer/integer.hpp"
#include "numeric/integer_reference.hpp"

namespace clprobe::numeric {
namespace {

CheckList conversions_to(const Type& to, bool saturating) {
  const auto reference = [=](const Scalars& in) -> IntegerResult {
    const auto nearest = integer_reference::saturate(in.x, in.type, to);
    if (saturating) return nearest;
    // C leaves it to the implementation what a signed type makes of a value that it cannot hold.
    const bool fits = nearest == in.x && to.is_negative(nearest) == in.type.is_negative(in.x);
    return fits || !to.is_signed() ? in.x : IntegerResult();
  };
  CheckList checks;
  for (const auto& from : integer_types) {
    for (const int width : {1, some_width(to.name, from, 8)}) {
      // Between types of the same size, or of sizes far apart, vectors add little but code.
      if (width > 1 && from.bits != 2 * to.bits && to.bits != 2 * from.bits) continue;
      const Shape result{to, width};
      const auto call = text::format("convert_{}{}(x)", result.name(), saturating ? "_sat" : "");
      checks.push_back(integer_check({call, {{from, width}}, result}, reference));
    }
  }
  return checks;
}

}  // namespace

void add_integer_conversions(const SuiteProgram& program) {
  for (const bool to_signed : {true, false}) {
    const std::string targets = to_signed ? "signed" : "unsigned";
    Suite plain(program, "to_" + targets);
    Suite saturating(program, "saturating_to_" + targets);
    for (const auto& to : integer_types) {
      if (to.is_signed() != to_signed) continue;
      const auto needed = to.bits == 64 ? std::vector{needs::int64()} : std::vector<Need>();
      plain.add({.id = text::format("integer.convert.{}", to.name),
                 .summary = text::format("convert_{} is right from every integer type", to.name),
                 .spec = spec::c("explicit-conversions"),
                 .advice = "Cast one lane at a time.",
                 .needs = needed},
                [=] { return conversions_to(to, false); });
      saturating.add(
          {.id = text::format("integer.convert-sat.{}", to.name),
           .summary = text::format("convert_{}_sat clamps values of every integer type", to.name),
           .spec = spec::c("out-of-range-behavior"),
           .advice = "Clamp the value yourself, and convert it without _sat.",
           .needs = needed},
          [=] { return conversions_to(to, true); });
    }
  }
}

}  // namespace clprobe::numeric

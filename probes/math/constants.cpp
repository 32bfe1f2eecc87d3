// What the compiler itself computes: the named constants, calls on literals, and contraction.
#include <cfloat>
#include <cmath>

#include "math/math.hpp"
#include "math/reference.hpp"
#include "math/tolerance.hpp"

namespace clprobe::numeric {
namespace {

using NamedValues = std::vector<std::pair<std::string, Real>>;

// How a type shows in the names of its macros and in its literals.
struct Spelling {
  std::string prefix;
  std::string constant_suffix;
  std::string literal_suffix;
};

Spelling spelling_of(const Type& type) {
  if (type == f16) return {"HALF_", "_H", "h"};
  return type == f32 ? Spelling{"FLT_", "_F", "f"} : Spelling{"DBL_", "", ""};
}

CheckList limit_checks(const Type& type) {
  const auto prefix = spelling_of(type).prefix;
  NamedValues values{{prefix + "MAX", type.largest()},
                     {prefix + "MIN", type.smallest_normal()},
                     {prefix + "EPSILON", type.epsilon()}};
  if (type == f64) values.emplace_back("HUGE_VAL", HUGE_VALL);
  if (type == f32) {
    values.insert(values.end(), {{"MAXFLOAT", type.largest()},
                                 {"HUGE_VALF", HUGE_VALL},
                                 {"INFINITY", HUGE_VALL},
                                 {"NAN", NAN}});
  }
  CheckList checks;
  for (const auto& [name, value] : values) {
    checks.push_back(constant_check(name, type, exactly(type.encode(value))));
  }
  for (const auto& [name, value] :
       NamedValues{{"DIG", std::floor(-std::log10(type.epsilon()))},
                   {"MANT_DIG", type.digits()},
                   {"MAX_EXP", type.max_exponent()},
                   {"MIN_EXP", 3 - type.max_exponent()},
                   {"MAX_10_EXP", std::floor(std::log10(type.largest()))},
                   {"MIN_10_EXP", std::ceil(std::log10(type.smallest_normal()))}}) {
    checks.push_back(constant_check(prefix + name, i32, exactly(i32.encode(value))));
  }
  return checks;
}

CheckList named_constant_checks(const Type& type) {
  using float_reference::pi;
  const Real ln2 = std::log(Real{2});
  const Real ln10 = std::log(Real{10});
  CheckList checks;
  for (const auto& [name, value] : NamedValues{{"E", std::exp(Real{1})},
                                               {"LOG2E", 1 / ln2},
                                               {"LOG10E", 1 / ln10},
                                               {"LN2", ln2},
                                               {"LN10", ln10},
                                               {"PI", pi},
                                               {"PI_2", pi / 2},
                                               {"PI_4", pi / 4},
                                               {"1_PI", 1 / pi},
                                               {"2_PI", 2 / pi},
                                               {"2_SQRTPI", 2 / std::sqrt(pi)},
                                               {"SQRT2", std::sqrt(Real{2})},
                                               {"SQRT1_2", std::sqrt(0.5L)}}) {
    // Either neighbour is accurate to the type's precision, and so is what a narrow host computes.
    const Real ulps = type.digits() < LDBL_MANT_DIG ? 1 : 3;
    checks.push_back(constant_check("M_" + name + spelling_of(type).constant_suffix, type,
                                    {within(value, type, {.ulps = ulps}).allowed}));
  }
  return checks;
}

// A compiler that folds these uses its host's library, whose edge cases may be another language's.
CheckList folding_checks(const Type& type) {
  CheckList checks;
  for (const auto& [call, value] : NamedValues{{"rint(2.5#)", 2},
                                               {"round(-2.5#)", -3},
                                               {"ceil(-0.5#)", -0.0L},
                                               {"fmod(-7.5#, 2.0#)", -1.5L},
                                               {"fmax(1.0#, 0.0# / 0.0#)", 1},
                                               {"copysign(2.0#, -0.0#)", -2},
                                               {"sqrt(-1.0#)", NAN},
                                               {"log(0.0#)", -HUGE_VALL},
                                               {"pow(-1.0#, 0.5#)", NAN},
                                               {"exp(0.0#)", 1},
                                               {"ldexp(3.0#, -2)", 0.75L},
                                               {"-1.0# / 0.0#", -HUGE_VALL}}) {
    checks.push_back(constant_check(text::replace_all(call, "#", spelling_of(type).literal_suffix),
                                    type, exactly(type.encode(value))));
  }
  return checks;
}

// z is the rounded product, negated, so only a fused operation gives anything but zero.
CheckList contraction_checks(const Type& type) {
  const Shape shape{type};
  const Form form{
      .expression = "w",
      .operands = {shape, shape, shape},
      .result = shape,
      .setup =
          shape.name() + " w;\n    {\n#pragma OPENCL FP_CONTRACT OFF\n      w = x * y + z;\n    }",
      .wording = "x * y + z"};
  return {{form, [=](Fixture&, const Form& own) {
             std::vector<Tuple> inputs;
             for (const Real steps : {1, 2, 3}) {
               const Real x = 1 + steps * type.epsilon();
               inputs.push_back({type.encode(x), type.encode(x), type.encode(1 - 2 * x)});
             }
             return lane_by_lane(own, inputs,
                                 [&](const Tuple&) { return within(0, type, {.any_zero = true}); });
           }}};
}

}  // namespace

void add_float_constants(Suite& suite, const Type& type) {
  const auto spelling = spelling_of(type);
  const auto macros = spec::c("floating-point-macros-and-pragmas");
  const auto has_infinities = needs::property(fp_config_of(type), "CL_FP_INF_NAN");
  suite.add({.id = typed_id("math.macros", type),
             .summary = spelling.prefix + "MAX and the other limits have their prescribed values",
             .spec = macros,
             .advice = "Write the number out."},
            [=] { return limit_checks(type); });
  suite.add({.id = typed_id("math.constants", type),
             .summary = "M_PI" + spelling.constant_suffix + " and the other constants are accurate",
             .spec = macros,
             .advice = "Write the number out."},
            [=] { return named_constant_checks(type); });
  if (type == f16) return;
  suite.add({.id = typed_id("math.folding", type),
             .summary = text::format("functions of {} literals give what they must at run time",
                                     type.name),
             .spec = spec::c("edge-case-behavior"),
             .advice = "Write the value of such a constant expression as a literal.",
             .needs = {has_infinities}},
            [=] { return folding_checks(type); });
  suite.add({.id = typed_id("math.contraction-off", type),
             .summary = text::format(
                 "with FP_CONTRACT OFF, a {} product is rounded before it is added", type.name),
             .spec = macros,
             .advice = "Store the product in a volatile variable."},
            [=] { return contraction_checks(type); });
}

}  // namespace clprobe::numeric

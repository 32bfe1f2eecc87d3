// Conversions to, from and between floating-point types, in each rounding mode.
#include <cmath>

#include "math/conversion_reference.hpp"
#include "math/math.hpp"
#include "math/tolerance.hpp"
#include "numeric/integer_inputs.hpp"

namespace clprobe::numeric {
namespace {

// With no rounding of its own, it is the default of the target type.
struct Mode {
  std::string suffix;
  std::optional<Rounding> rounding;
};
using Modes = std::vector<Mode>;

Modes explicit_modes() {
  return {{"_rte", Rounding::nearest_even},
          {"_rtz", Rounding::toward_zero},
          {"_rtp", Rounding::up},
          {"_rtn", Rounding::down}};
}

Modes all_modes() {
  auto modes = explicit_modes();
  modes.insert(modes.begin(), Mode{});
  return modes;
}

// Where arithmetic rounds toward zero, the specification names both as the default of conversions.
Answer rounded_to_float(const Mode& mode, bool may_round_inward,
                        const std::function<Bits(Rounding)>& convert) {
  auto answer = exactly(convert(mode.rounding.value_or(Rounding::nearest_even)));
  if (!mode.rounding && may_round_inward)
    answer.allowed.push_back(exactly(convert(Rounding::toward_zero)).allowed.front());
  return answer;
}

// Only one vector width, as there are many pairs of types.
std::vector<Form> conversion_forms(const Type& from, const Type& to, const std::string& suffix) {
  std::vector<Form> forms;
  for (const int width : {1, some_width(to.name, from, 4)}) {
    const Shape result{to, width};
    forms.push_back(
        {text::format("convert_{}{}(x)", result.name(), suffix), {{from, width}}, result});
  }
  if (!suffix.empty()) return forms;
  // A byte that is widened in two branches is for integer.widen-in-branches to judge.
  forms.push_back({.expression = text::format("({})x", to.name),
                   .operands = {{from}},
                   .result = {to},
                   .is_apart = from.bits == 8});
  return forms;
}

// Values of `from` on, beside and half way between those of `to`, and at the ends of its range.
std::vector<Tuple> values_to_convert(const Type& from, const Type& to) {
  auto values = edge_values(from, 1);
  Random random(to.bits);
  const int top = to.is_float() ? to.max_exponent() : to.bits;
  const int bottom = to.is_float() ? 2 - top - to.digits() : -2;
  std::vector<Real> anchors{std::ldexp(Real{1}, top - 1), std::ldexp(Real{1}, top)};
  if (to.is_float()) anchors = {to.largest(), 0};
  for (int i = 0; i < 12; ++i) {
    const Real value = std::fabs(random_magnitude(random, i < 8 ? -2 : bottom, top - 1));
    anchors.push_back(to.is_float() ? to.round(value) : std::trunc(value));
  }
  for (const Real anchor : anchors) {
    const Real step = to.is_float() ? to.ulp(anchor) : 1;
    const Real nudge = from.ulp(anchor + step / 2);
    for (const Real offset :
         {-step, -step / 2, -nudge, 0.0L, nudge, step / 2 - nudge, step / 2, step / 2 + nudge}) {
      values.insert(values.end(), {anchor + offset, -anchor - offset});
    }
  }
  std::vector<Tuple> inputs;
  for (const Real value : values) {
    if (!from.is_denormal(from.round(value))) inputs.push_back({from.encode(value)});
  }
  return inputs;
}

enum class Reach : std::uint8_t { in_range, saturated, not_a_number };

Check to_integer_check(const Form& form, Rounding rounding, Reach reach) {
  const auto from = form.operands.front().type;
  const auto to = form.result.type;
  const auto oracle = [=](const Tuple& in) {
    const Real value = from.decode(in[0]);
    if (reach == Reach::in_range) {
      // As "out of range" may be read before or after rounding, the value must be in range both
      // ways.
      const bool fits =
          float_to_integer(value, to, Rounding::down) && float_to_integer(value, to, Rounding::up);
      if (!fits) return Answer{};
    }
    if (std::isnan(value) != (reach == Reach::not_a_number)) return Answer{};
    return exactly(float_to_saturated(value, to, rounding));
  };
  return {form, [=](Fixture& test, const Form& own) {
            auto batch = lane_by_lane(own, values_to_convert(from, to), oracle);
            // Earlier specifications say only that a NaN should become 0.
            batch.is_only_advisable =
                reach == Reach::not_a_number && test.claims().api_version() < version(3, 1);
            return batch;
          }};
}

CheckList to_integer_checks(const Type& from, const Modes& modes, Reach reach) {
  CheckList checks;
  for (const auto& mode : modes) {
    for (const auto& to : integer_types) {
      const auto suffix = (reach == Reach::in_range ? "" : "_sat") + mode.suffix;
      for (const auto& form : conversion_forms(from, to, suffix)) {
        checks.push_back(
            to_integer_check(form, mode.rounding.value_or(Rounding::toward_zero), reach));
      }
    }
  }
  return checks;
}

// Beside the usual ones, integers that are half way between two floats, or just off it.
std::vector<Tuple> integers_to_convert(const Type& from, const Type& to) {
  auto inputs = integer_inputs({{from}}, usual_random_integers);
  for (int top = to.digits(); top < from.bits; top += 3) {
    const Bits half_step = Bits{1} << (top - to.digits());
    for (const Bits above : {half_step - 1, half_step, half_step + 1, 3 * half_step}) {
      const Bits value = (Bits{1} << top) + above;
      inputs.insert(inputs.end(), {{from.wrap(value)}, {from.wrap(-value)}});
    }
  }
  return inputs;
}

CheckList from_integer_checks(const Type& to, const Modes& modes) {
  CheckList checks;
  for (const auto& mode : modes) {
    for (const auto& from : integer_types) {
      // What is exact anyway need not be compiled in every mode.
      if (mode.rounding && from.bits <= to.digits()) continue;
      for (const auto& form : conversion_forms(from, to, mode.suffix)) {
        checks.push_back({form, [=](Fixture& test, const Form& own) {
                            const bool inward = basic_tolerance(test.claims(), to).may_round_inward;
                            return lane_by_lane(
                                own, integers_to_convert(from, to), [&](const Tuple& in) {
                                  return rounded_to_float(mode, inward, [&](Rounding rounding) {
                                    return to.encode(integer_to_float(in[0], from, to, rounding));
                                  });
                                });
                          }});
      }
    }
  }
  return checks;
}

// The vload_half and vstore_half functions keep denormals even where arithmetic does not.
Check between_floats_check(const Form& form, const Mode& mode, bool is_storage) {
  return {form, [=](Fixture& test, const Form& own) {
            const auto from = own.operands.front().type;
            const auto to = own.result.type;
            const bool inward =
                basic_tolerance(test.claims(), is_storage ? from : to).may_round_inward;
            const bool may_flush = !is_storage || test.claims().is_embedded();
            auto inputs = values_to_convert(from, to.bits < from.bits ? to : i16);
            if (!may_flush && from == f16) inputs.insert(inputs.end(), {{1}, {0x83FF}});
            return lane_by_lane(own, inputs, [&](const Tuple& in) {
              const Real value = from.decode(in[0]);
              auto answer = rounded_to_float(mode, inward, [&](Rounding rounding) {
                return to.encode(to.round(value, rounding));
              });
              if (may_flush && to.is_denormal(value))
                answer.allowed.push_back({to.encode(-0.0L), 0});
              return answer;
            });
          }};
}

CheckList between_floats_checks(const Type& type) {
  const auto& [narrow, wide] = type == f64 ? std::pair(f32, f64) : std::pair(f16, f32);
  CheckList checks;
  for (const auto& form : conversion_forms(narrow, wide, "")) {
    checks.push_back(between_floats_check(form, {}, false));
  }
  for (const auto& mode : all_modes()) {
    for (const auto& form : conversion_forms(wide, narrow, mode.suffix)) {
      checks.push_back(between_floats_check(form, mode, false));
    }
  }
  return checks;
}

// Vectors of three are left to the plain functions, since the aligned ones pad them.
std::vector<std::pair<std::string, int>> half_storage_variants(const std::string& name,
                                                               const Type& type) {
  return {{"_half", 1}, {"_half", some_width(name, type, 4)}, {"a_half", 4}};
}

CheckList half_load_checks() {
  CheckList checks;
  for (const auto& [stem, width] : half_storage_variants("vload", f32)) {
    const auto name = "vload" + stem + Shape{f32, width}.suffix();
    checks.push_back(between_floats_check({.expression = name + "(i, (global const half*)a)",
                                           .operands = {{f16, width}},
                                           .result = {f32, width},
                                           .wording = name + " of x"},
                                          {"", Rounding::nearest_even}, true));
  }
  return checks;
}

CheckList half_store_checks(const Type& from, const Modes& modes) {
  CheckList checks;
  for (const auto& mode : modes) {
    for (const auto& [stem, width] : half_storage_variants(mode.suffix, from)) {
      const auto name = "vstore" + stem + Shape{from, width}.suffix() + mode.suffix;
      checks.push_back(between_floats_check({.expression = name + "(x, i, (global half*)out)",
                                             .operands = {{from, width}},
                                             .result = {f16, width},
                                             .wording = name + " of x"},
                                            mode, true));
    }
  }
  return checks;
}

}  // namespace

void add_half_storage(const SuiteProgram& program, const Type& type) {
  Suite suite(program, "half_storage");
  const auto anchor = spec::c("vector-data-load-and-store-functions");
  constexpr auto advice = "Keep halves as ushort, and convert them by their bits.";
  if (type == f32) {
    suite.add({.id = "math.vload_half",
               .summary = "vload_half and its vector forms read halves exactly",
               .spec = anchor,
               .advice = advice},
              half_load_checks);
  }
  suite.add({.id = typed_id("math.vstore_half", type),
             .summary = text::format(
                 "vstore_half and its vector forms round a {} to the nearest half", type.name),
             .spec = anchor,
             .advice = advice},
            [=] { return half_store_checks(type, {{}}); });
  suite.add({.id = typed_id("math.vstore_half.modes", type),
             .summary = text::format("vstore_half_rte, _rtz, _rtp and _rtn round a {} as they say",
                                     type.name),
             .spec = anchor,
             .advice = advice},
            [=] { return half_store_checks(type, explicit_modes()); });
}

void add_float_conversions(const SuiteProgram& program, const Type& type) {
  Suite suite(program, "conversions");
  const auto add = [&](const std::string& name, const std::string& summary, const char* anchor,
                       const char* advice, const std::function<CheckList()>& list_checks) {
    suite.add({.id = typed_id("math." + name, type),
               .summary = text::replace_word(summary, "T", type.name),
               .spec = spec::c(anchor),
               .advice = advice},
              list_checks);
  };
  constexpr auto round_first = "Round with rint, trunc, ceil or floor, and then cast.";
  constexpr auto correct_after =
      "Convert, compare the result with the operand, and step with nextafter.";
  add("to-integer", "casts and conversions from T to each integer type round toward zero",
      "rounding-modes", round_first,
      [=] { return to_integer_checks(type, {{}}, Reach::in_range); });
  add("to-integer.modes", "_rte, _rtz, _rtp and _rtn round T to each integer type as they say",
      "rounding-modes", round_first,
      [=] { return to_integer_checks(type, explicit_modes(), Reach::in_range); });
  // The one mode besides the default is the one that programs use with _sat.
  const Modes saturating{{}, explicit_modes().front()};
  add("convert-sat", "saturating conversions clamp T to the range of each integer type",
      "out-of-range-behavior", "Compare with the limits of the integer type before converting.",
      [=] { return to_integer_checks(type, saturating, Reach::saturated); });
  add("convert-sat-nan", "saturating conversions turn a T NaN into 0", "out-of-range-behavior",
      "Test with isnan before converting.",
      [=] { return to_integer_checks(type, saturating, Reach::not_a_number); });
  add("from-integer", "casts and conversions from each integer type give the nearest T",
      "rounding-modes", correct_after, [=] { return from_integer_checks(type, {{}}); });
  add("from-integer.modes", "_rte, _rtz, _rtp and _rtn round integers to T as they say",
      "rounding-modes", correct_after, [=] { return from_integer_checks(type, explicit_modes()); });
  if (type != f32) {
    add("convert-float", "conversions between float and T round as they say", "rounding-modes",
        correct_after, [=] { return between_floats_checks(type); });
  }
}

}  // namespace clprobe::numeric

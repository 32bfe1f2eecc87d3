#include <algorithm>
#include <cmath>

#include "math/function.hpp"
#include "math/reference.hpp"

namespace clprobe::numeric {
namespace {

constexpr std::size_t usual_draws = 40;
constexpr std::size_t sweep_draws = 2048;

// Where the values of one run of random inputs lie.
enum class Spread : std::uint8_t { usual, moderate, around_one, whole_range, tiny };

Real random_float(Random& random, Spread spread, const Interval<Real>& usual, const Type& type) {
  const int least = 2 - type.max_exponent();
  switch (spread) {
    case Spread::usual:
      return random.between(static_cast<double>(usual.low), static_cast<double>(usual.high));
    case Spread::moderate:
      return random_magnitude(random, -type.digits(), type.digits() / 2);
    case Spread::around_one:
      return 1 + random_magnitude(random, -type.digits(), -2);
    case Spread::whole_range:
      return random_magnitude(random, least, type.max_exponent() - 2);
    case Spread::tiny:
      break;
  }
  return random_magnitude(random, least - type.digits() + 1, least + 1);
}

std::vector<Bits> operand_edges(const Type& operand, const Type& type, std::size_t arity,
                                Coverage coverage) {
  std::vector<Bits> values;
  if (!operand.is_float()) {
    for (const int value : {1, 2, 3, 0, type.max_exponent(), 2 * type.max_exponent() + 9}) {
      values.insert(values.end(), {operand.wrap(value), operand.wrap(-value)});
    }
    values.insert(values.end(), {operand.highest(), operand.lowest()});
    return values;
  }
  auto reals = edge_values(type, coverage == Coverage::denormals ? 3 : arity);
  if (coverage == Coverage::denormals) {
    const Real normal = type.smallest_normal();
    // The last three make exp, exp2 and exp10 denormal.
    reals.insert(reals.end(),
                 {type.ulp(0), -normal / 2, normal - type.ulp(0), normal, 0.375L,
                  std::log(normal) - 2, std::log2(normal) - 2, std::log10(normal) - 1});
  }
  for (const Real value : reals) values.push_back(type.encode(value));
  return values;
}

}  // namespace

std::vector<Real> edge_values(const Type& type, std::size_t arity) {
  std::vector<Real> sizes{1, 0, HUGE_VALL};
  if (arity <= 2) sizes.insert(sizes.end(), {0.5L, 2, 3, type.smallest_normal(), type.largest()});
  if (arity == 1) {
    const Real all_whole = 1 / type.epsilon();
    const Real pi = float_reference::pi;
    sizes.insert(sizes.end(), {0.25L, 1.5L, 2.5L, 10, 0.5L - type.epsilon() / 4,
                               1 - type.epsilon() / 2, 1 + type.epsilon(), pi / 2, pi, 100 * pi,
                               all_whole - 0.5L, all_whole + 1, 2 * all_whole,
                               std::log(type.largest()) - 0.01L, std::log(type.largest()) + 0.5L});
  }
  std::vector<Real> values;
  for (const Real size : sizes) values.insert(values.end(), {type.round(size), -type.round(size)});
  values.push_back(NAN);
  return values;
}

Real random_magnitude(Random& random, int least_exponent, int greatest_exponent) {
  const auto above_least = static_cast<int>(random.below(greatest_exponent - least_exponent + 1));
  const Real magnitude = std::ldexp(Real{random.between(1, 2)}, least_exponent + above_least);
  return random.below(2) == 0 ? magnitude : -magnitude;
}

std::vector<Tuple> float_inputs(const FloatFunction& function, const Form& form, const Type& type,
                                Coverage coverage) {
  using enum Spread;
  std::vector<std::pair<Spread, Spread>> runs{{usual, usual}, {usual, usual}};
  if (coverage == Coverage::denormals) {
    runs = {{tiny, tiny}, {tiny, usual}};
  } else if (!function.only_usual) {
    runs.insert(runs.end(), {{moderate, moderate},
                             {around_one, moderate},
                             {whole_range, usual},
                             {whole_range, whole_range}});
  }
  const auto arity = form.operands.size();
  Random random(arity);
  std::vector<Tuple> inputs;
  for (const auto& [first, others] : runs) {
    for (std::size_t i = 0; i < (coverage == Coverage::sweep ? sweep_draws : usual_draws); ++i) {
      auto& input = inputs.emplace_back();
      for (std::size_t k = 0; k < arity; ++k) {
        const auto& operand = form.operands[k].type;
        const Real value = k == 0 ? random_float(random, first, function.usual_x, type)
                                  : random_float(random, others, function.usual_y, type);
        const Real whole = std::trunc(std::fmod(value, Real{1 << 20}));
        input[k] = operand.is_float() ? type.encode(value) : operand.wrap(i64.encode(whole));
      }
      // Here a fused multiply-add gives the product's rounding error, and an unfused one zero.
      if (arity == 3 && form.operands[2].type.is_float() && !function.only_usual && i % 4 == 0) {
        input[2] = type.encode(-type.decode(input[0]) * type.decode(input[1]));
      }
    }
  }
  if (function.only_usual) return inputs;

  std::vector<std::vector<Bits>> edges;
  for (const auto& operand : form.operands) {
    edges.push_back(operand_edges(operand.type, type, arity, coverage));
  }
  for (const auto& input : combinations(edges)) inputs.push_back(input);
  return inputs;
}

}  // namespace clprobe::numeric

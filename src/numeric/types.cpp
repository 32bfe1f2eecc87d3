#include "numeric/types.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "opencl/variables.hpp"

namespace clprobe::numeric {
namespace {

Real power_of_two(int exponent) { return std::ldexp(Real{1}, exponent); }

// Denormals count as having that of the smallest normal number.
int exponent_in(const Type& type, Real value) {
  const int least = 2 - type.max_exponent();
  return value == 0 ? least : std::max(std::ilogb(value), least);
}

}  // namespace

ElementType Type::element() const { return number_type(kind, static_cast<std::size_t>(bits / 8)); }

Bits Type::wrap(Bits value) const { return ((value - lowest()) & mask()) + lowest(); }

int Type::digits() const {
  if (bits == 16) return 11;
  return bits == 32 ? 24 : 53;
}

Real Type::epsilon() const { return power_of_two(1 - digits()); }
Real Type::smallest_normal() const { return power_of_two(2 - max_exponent()); }
Real Type::largest() const { return std::ldexp(2 - epsilon(), max_exponent() - 1); }
Real Type::ulp(Real value) const { return power_of_two(exponent_in(*this, value) + 1 - digits()); }

bool Type::is_denormal(Real value) const {
  return is_float() && value != 0 && std::fabs(value) < smallest_normal();
}

Real Type::round_unbounded(Real value, Rounding mode) const {
  if (!std::isfinite(value)) return value;
  const Real step = ulp(value);
  return round_to_integer(value / step, mode) * step;
}

Real Type::round(Real value, Rounding mode) const {
  const Real rounded = round_unbounded(value, mode);
  if (!std::isfinite(value) || std::fabs(rounded) <= largest()) return rounded;
  const auto outward = value > 0 ? Rounding::up : Rounding::down;
  const bool overflows = mode == Rounding::nearest_even || mode == outward;
  return std::copysign(overflows ? HUGE_VALL : largest(), value);
}

Bits Type::encode(Real value) const {
  if (!is_float()) {
    return value < 0 ? static_cast<Bits>(static_cast<std::int64_t>(value))
                     : static_cast<Bits>(value);
  }
  const int fraction_bits = digits() - 1;
  const Bits infinity = static_cast<Bits>(2 * max_exponent() - 1) << fraction_bits;
  if (std::isnan(value)) return infinity | Bits{1} << (fraction_bits - 1);
  const Bits sign = std::signbit(value) ? Bits{1} << (bits - 1) : 0;
  const Real magnitude = round(std::fabs(value));
  if (std::isinf(magnitude)) return sign | infinity;
  // The leading digit of a normal number carries into the exponent.
  const auto exponent = static_cast<Bits>(exponent_in(*this, magnitude) + max_exponent() - 2);
  return sign | ((exponent << fraction_bits) + static_cast<Bits>(magnitude / ulp(magnitude)));
}

Real Type::decode(Bits value) const {
  if (is_float()) return floating_value(value, {{}, kind, static_cast<std::size_t>(bits / 8)});
  return is_signed() ? static_cast<Real>(static_cast<std::int64_t>(value))
                     : static_cast<Real>(value);
}

Type integer_type(int bits, bool is_signed) {
  return *std::find_if(integer_types.begin(), integer_types.end(), [&](const Type& type) {
    return type.bits == bits && type.is_signed() == is_signed;
  });
}

int some_width(const std::string& name, const Type& type, int widest) {
  const auto choices =
      std::upper_bound(vector_widths.begin(), vector_widths.end(), widest) - vector_widths.begin();
  const int start = type.bits / 8 + (type.is_signed() ? 2 : 0);
  return vector_widths[std::accumulate(name.begin(), name.end(), start) % choices];
}

Real round_to_integer(Real value, Rounding mode) {
  if (mode == Rounding::toward_zero) return std::trunc(value);
  if (mode == Rounding::up) return std::ceil(value);
  return mode == Rounding::down ? std::floor(value) : std::rint(value);
}

}  // namespace clprobe::numeric

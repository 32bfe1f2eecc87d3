#include "math/conversion_reference.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace clprobe::numeric {

std::optional<Bits> float_to_integer(Real value, const Type& to, Rounding mode) {
  const Real whole = round_to_integer(value, mode);
  const Real beyond = std::ldexp(Real{1}, to.is_signed() ? to.bits - 1 : to.bits);
  if (whole >= to.decode(to.lowest()) && whole < beyond) return to.encode(whole);
  return std::nullopt;
}

Bits float_to_saturated(Real value, const Type& to, Rounding mode) {
  if (std::isnan(value)) return 0;
  return float_to_integer(value, to, mode).value_or(value < 0 ? to.lowest() : to.highest());
}

Real integer_to_float(Bits value, const Type& from, const Type& to, Rounding mode) {
  const Real sign = from.is_negative(value) ? -1 : 1;
  const Bits magnitude = sign < 0 ? -value : value;
  const int dropped = std::max(64 - std::countl_zero(magnitude) - to.digits(), 0);
  const Bits unit = Bits{1} << dropped;
  const Bits kept = magnitude / unit;
  const Bits rest = magnitude % unit;
  // Only the last kept bit, and how the rest compares with a half, decide the rounding.
  Real tail = rest == 0 ? 0 : 0.5L;
  if (rest != 0 && 2 * rest != unit) tail += 2 * rest < unit ? -0.25L : 0.25L;
  const Real last = round_to_integer(sign * (static_cast<Real>(kept % 2) + tail), mode);
  return to.round(std::ldexp(sign * static_cast<Real>(kept - kept % 2) + last, dropped), mode);
}

}  // namespace clprobe::numeric

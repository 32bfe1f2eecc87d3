#include "numeric/integer_reference.hpp"

#include <algorithm>
#include <bit>

namespace clprobe::numeric::integer_reference {
namespace {

// A 128-bit integer, which not every host's compiler has.
struct Wide {
  Bits high;
  Bits low;
};

Wide widen(Bits value, const Type& type) { return {type.is_negative(value) ? ~Bits{0} : 0, value}; }

Wide operator+(Wide a, Wide b) {
  const Bits low = a.low + b.low;
  return {a.high + b.high + (low < a.low ? 1 : 0), low};
}

Wide operator-(Wide a) { return Wide{~a.high, ~a.low} + Wide{0, 1}; }

Wide operator*(Wide a, Wide b) {
  constexpr Bits low_half = 0xFFFFFFFF;
  const auto shifted = [](Bits middle) { return Wide{middle >> 32U, middle << 32U}; };
  const Wide outer{(a.low >> 32U) * (b.low >> 32U) + a.high * b.low + a.low * b.high,
                   (a.low & low_half) * (b.low & low_half)};
  return outer + shifted((a.low >> 32U) * (b.low & low_half)) +
         shifted((a.low & low_half) * (b.low >> 32U));
}

Bits shifted_right(Wide value, int places) {
  if (places == 0) return value.low;
  return places == 64 ? value.high : value.low >> places | value.high << (64 - places);
}

Wide sum(const Scalars& in) { return widen(in.x, in.type) + widen(in.y, in.type); }
Wide difference(const Scalars& in) { return widen(in.x, in.type) + -widen(in.y, in.type); }
Wide product(const Scalars& in) { return widen(in.x, in.type) * widen(in.y, in.type); }

bool fits(Wide value, const Type& type) {
  return type.wrap(value.low) == value.low && widen(value.low, type).high == value.high;
}

Bits nearest(Wide value, const Type& type, bool is_negative) {
  if (fits(value, type)) return value.low;
  return is_negative ? type.lowest() : type.highest();
}

Bits nearest(Wide value, const Type& type) {
  return nearest(value, type, type.is_negative(value.high));
}

// Narrow scalars become int before an operator sees them.
Type promoted(const Scalars& in) { return in.type.bits < 32 && !in.in_vector ? i32 : in.type; }

IntegerResult unless_overflowing(Wide value, const Scalars& in) {
  const auto type = promoted(in);
  return type.is_signed() && !fits(value, type) ? IntegerResult() : value.low;
}

int shift_count(const Scalars& in) { return static_cast<int>(in.y % promoted(in).bits); }

bool fits_24_bits(Bits value, const Type& type) {
  return Type{type.name, type.kind, 24}.wrap(value) == value;
}

}  // namespace

IntegerResult add(const Scalars& in) { return unless_overflowing(sum(in), in); }
IntegerResult subtract(const Scalars& in) { return unless_overflowing(difference(in), in); }
IntegerResult multiply(const Scalars& in) { return unless_overflowing(product(in), in); }

IntegerResult divide(const Scalars& in) {
  if (in.y == 0) return {};
  if (!in.type.is_signed()) return in.x / in.y;
  if (in.x == in.type.lowest() && in.y == ~Bits{0}) return {};
  return static_cast<std::int64_t>(in.x) / static_cast<std::int64_t>(in.y);
}

IntegerResult remainder(const Scalars& in) {
  const auto quotient = divide(in);
  return quotient ? in.x - *quotient * in.y : IntegerResult();
}

IntegerResult shift_left(const Scalars& in) { return in.x << shift_count(in); }

IntegerResult shift_right(const Scalars& in) {
  return shifted_right(widen(in.x, in.type), shift_count(in));
}

IntegerResult rotate(const Scalars& in) {
  const auto places = in.y % in.type.bits;
  const auto value = in.x & in.type.mask();
  return places == 0 ? value : value << places | value >> (in.type.bits - places);
}

IntegerResult leading_zeros(const Scalars& in) {
  return std::countl_zero(in.x & in.type.mask()) - (64 - in.type.bits);
}

IntegerResult trailing_zeros(const Scalars& in) {
  return std::min(std::countr_zero(in.x), in.type.bits);
}

IntegerResult add_sat(const Scalars& in) { return nearest(sum(in), in.type); }

IntegerResult sub_sat(const Scalars& in) {
  return nearest(difference(in), in.type, in.type.is_less(in.x, in.y));
}

IntegerResult mad_sat(const Scalars& in) {
  return nearest(product(in) + widen(in.z, in.type), in.type);
}

IntegerResult mul_hi(const Scalars& in) { return shifted_right(product(in), in.type.bits); }

IntegerResult mad_hi(const Scalars& in) {
  const auto high = in.type.wrap(shifted_right(product(in), in.type.bits));
  return add({high, in.z, 0, in.type, true});
}

IntegerResult hadd(const Scalars& in) { return shifted_right(sum(in), 1); }
IntegerResult rhadd(const Scalars& in) { return shifted_right(sum(in) + Wide{0, 1}, 1); }

IntegerResult mul24(const Scalars& in) {
  return fits_24_bits(in.x, in.type) && fits_24_bits(in.y, in.type) ? multiply(in)
                                                                    : IntegerResult();
}

IntegerResult mad24(const Scalars& in) {
  const auto low = mul24(in);
  return low ? add({in.type.wrap(*low), in.z, 0, in.type, true}) : low;
}

IntegerResult min(const Scalars& in) { return in.type.is_less(in.y, in.x) ? in.y : in.x; }
IntegerResult max(const Scalars& in) { return in.type.is_less(in.x, in.y) ? in.y : in.x; }

IntegerResult clamp(const Scalars& in) {
  if (in.type.is_less(in.z, in.y)) return {};
  return in.type.is_less(in.z, in.x) ? in.z : max(in);
}

IntegerResult select(const Scalars& in) {
  const Bits deciding = in.in_vector ? in.z >> (in.type.bits - 1) : in.z;
  return deciding != 0 ? in.y : in.x;
}

IntegerResult truth(const Scalars& in, bool holds) {
  const Bits yes = in.in_vector ? ~Bits{0} : 1;
  return holds ? yes : 0;
}

Bits saturate(Bits value, const Type& from, const Type& to) {
  return nearest(widen(value, from), to, from.is_negative(value));
}

}  // namespace clprobe::numeric::integer_reference

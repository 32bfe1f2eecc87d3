#include "math/reference.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace clprobe::numeric::float_reference {
namespace {

constexpr int digit_bits = 24;
constexpr std::int64_t digit_mask = (1 << digit_bits) - 1;
// The fraction of 2 / pi, with enough digits for the largest double.
constexpr std::array<std::int32_t, 51> two_over_pi{
    0xA2F983, 0x6E4E44, 0x1529FC, 0x2757D1, 0xF534DD, 0xC0DB62, 0x95993C, 0x439041, 0xFE5163,
    0xABDEBB, 0xC561B7, 0x246E3A, 0x424DD2, 0xE00649, 0x2EEA09, 0xD1921C, 0xFE1DEB, 0x1CB129,
    0xA73EE8, 0x8235F5, 0x2EBB44, 0x84E99C, 0x7026B4, 0x5F7E41, 0x3991D6, 0x398353, 0x39F49C,
    0x845F8B, 0xBDF928, 0x3B1FF8, 0x97FFDE, 0x05980F, 0xEF2F11, 0x8B5A0A, 0x6D1F6D, 0x367ECF,
    0x27CB09, 0xB74F46, 0x3F669E, 0x5FEA2D, 0x7527BA, 0xC7EBE5, 0xF17B3D, 0x0739F7, 0x8A5292,
    0xEA6BFB, 0x5FB11F, 0x8D5D08, 0x560330, 0x46FC7B, 0x6BABF0};

// Whole quarter turns, and at most an eighth of a turn more or less, in radians.
struct Angle {
  int quarters;
  Real rest;

  Real sine() const {
    const Real magnitude = quarters % 2 == 0 ? std::sin(rest) : std::cos(rest);
    return quarters % 4 < 2 ? magnitude : -magnitude;
  }
  Real cosine() const { return Angle{quarters + 1, rest}.sine(); }
};

// Long multiplication by 2 / pi, without the digits that only add whole turns.
Angle from_radians(Real magnitude) {
  if (magnitude < pi / 4) return {0, magnitude};
  const int top = std::max(std::ilogb(magnitude), 0) / digit_bits;
  std::array<std::int64_t, 9> columns{};
  const int last = static_cast<int>(columns.size()) - 1;
  Real unread = std::ldexp(magnitude, -top * digit_bits);
  for (int place = top; unread != 0; --place) {
    const auto digit = static_cast<std::int64_t>(unread);
    unread = std::ldexp(unread - static_cast<Real>(digit), digit_bits);
    for (int column = std::max(1 - place, 0); column <= last; ++column) {
      columns[column] += digit * two_over_pi[place + column - 1];
    }
  }
  for (int column = last; column > 0; --column) {
    columns[column - 1] += columns[column] >> digit_bits;
    columns[column] &= digit_mask;
  }
  const int rounds_up = columns[1] > digit_mask / 2 ? 1 : 0;
  Real fraction = 0;
  for (int column = last; column > 0; --column) {
    const auto digit = static_cast<Real>(columns[column] - rounds_up * digit_mask);
    fraction = std::ldexp(fraction + digit, -digit_bits);
  }
  return {static_cast<int>(columns[0] % 4) + rounds_up, fraction * (pi / 2)};
}

Angle from_half_turns(Real magnitude) {
  const Real quarters = 2 * std::fmod(magnitude, Real{2});
  const Real whole = std::rint(quarters);
  return {static_cast<int>(whole), (quarters - whole) * (pi / 2)};
}

Real with_sign_of(Real x, Real value) { return std::signbit(x) ? -value : value; }
bool is_odd(Real n) { return std::isfinite(n) && std::fmod(std::fabs(n), Real{2}) == 1; }

// For x >= 0, and a y that is neither zero nor NaN.
Real positive_power(Real x, Real y) {
  if (x == 1) return 1;
  if (x == 0 || std::isinf(x) || std::isinf(y)) return (x > 1) == (y > 0) ? HUGE_VALL : 0;
  // For a whole exponent some libraries multiply repeatedly, and pile up the errors.
  const bool is_whole = y == std::trunc(y) && std::fabs(y) < 0x1p32L;
  return is_whole ? std::pow(x, y - 0.5L) * std::sqrt(x) : std::pow(x, y);
}

// A sum of products, held exactly, with one column for each power of two.
class ExactSum {
 public:
  void add_product(Real x, Real y) {
    const int sign = std::signbit(x) == std::signbit(y) ? 1 : -1;
    const auto y_places = places_of(y);
    for (const int i : places_of(x)) {
      for (const int j : y_places) columns_[i + j + units] += sign;
    }
  }

  Real rounded(const Type& type) const {
    auto bits = carried(1);
    const bool is_negative = bits.back() != 0;
    if (is_negative) bits = carried(-1);
    const int top = static_cast<int>(bits.rend() - std::find(bits.rbegin(), bits.rend(), 1)) - 1;
    if (top < 0) return 0;
    const int last = std::max(top, units + 2 - type.max_exponent()) + 1 - type.digits();
    Real kept = 0;
    for (int i = top; i >= last; --i) kept = kept * 2 + bits[i];
    const bool is_tie = std::find(bits.begin(), bits.end(), 1) - bits.begin() == last - 1;
    if (bits[last - 1] != 0 && (!is_tie || bits[last] != 0)) kept += 1;
    return std::ldexp(is_negative ? -kept : kept, last - units);
  }

 private:
  // The column of 1, with room on each side for the product of any two doubles.
  static constexpr int units = 2150;

  static std::vector<int> places_of(Real value) {
    int exponent = 0;
    auto digits = static_cast<Bits>(std::ldexp(std::frexp(std::fabs(value), &exponent), 53));
    std::vector<int> places;
    for (int place = exponent - 53; digits != 0; ++place, digits /= 2) {
      if (digits % 2 != 0) places.push_back(place);
    }
    return places;
  }

  // In two's complement.
  std::vector<int> carried(int sign) const {
    auto bits = columns_;
    int carry = 0;
    for (int& bit : bits) {
      carry += sign * bit;
      bit = carry & 1;
      carry >>= 1;
    }
    return bits;
  }

  std::vector<int> columns_ = std::vector<int>(2 * units);
};

}  // namespace

Real sin(Real x) {
  return std::isfinite(x) ? with_sign_of(x, from_radians(std::fabs(x)).sine()) : NAN;
}

Real cos(Real x) { return std::isfinite(x) ? from_radians(std::fabs(x)).cosine() : NAN; }
Real tan(Real x) { return sin(x) / cos(x); }

// Adding zero turns -0 into +0.
Real sinpi(Real x) {
  return std::isfinite(x) ? with_sign_of(x, from_half_turns(std::fabs(x)).sine() + 0) : NAN;
}

Real cospi(Real x) { return std::isfinite(x) ? from_half_turns(std::fabs(x)).cosine() + 0 : NAN; }
Real tanpi(Real x) { return sinpi(x) / cospi(x); }

Real atan2pi(Real y, Real x) {
  const Real half_turns = std::atan2(y, x) / pi;
  const bool is_whole_eighths = x == 0 || y == 0 || std::isinf(x) || std::isinf(y);
  return is_whole_eighths ? std::rint(half_turns * 4) / 4 : half_turns;
}

// Some libraries square x, which loses digits close to 1.
Real asin(Real x) { return std::atan2(x, std::sqrt((1 - x) * (1 + x))); }
Real acos(Real x) { return std::atan2(std::sqrt((1 - x) * (1 + x)), x); }

Real asinh(Real x) {
  const Real size = std::fabs(x);
  if (size == 0 || !std::isfinite(x)) return x;
  return with_sign_of(x, std::log1p(size + size * (size / (1 + std::sqrt(1 + size * size)))));
}

Real acosh(Real x) { return x < 1 ? NAN : std::log1p(x - 1 + std::sqrt(x - 1) * std::sqrt(x + 1)); }

Real atanh(Real x) {
  const Real size = std::fabs(x);
  return size > 1 ? NAN : with_sign_of(x, std::log1p(2 * size / (1 - size)) / 2);
}

Real tgamma(Real x) {
  if (x == 0) return 1 / x;
  if (x < 0) return x == std::trunc(x) ? NAN : pi / (sinpi(x) * -x * tgamma(-x));
  return x > 1000 ? HUGE_VALL : std::tgamma(x);
}

Real pow(Real x, Real y) {
  if (y == 0 || x == 1) return 1;
  if (std::isnan(x) || std::isnan(y) || (x < 0 && std::isfinite(x) && y != std::trunc(y))) {
    return NAN;
  }
  const Real magnitude = positive_power(std::fabs(x), y);
  return is_odd(y) ? with_sign_of(x, magnitude) : magnitude;
}

Real powr(Real x, Real y) {
  const bool is_indeterminate = y == 0 ? x == 0 || std::isinf(x) : x == 1 && std::isinf(y);
  return x < 0 || std::isunordered(x, y) || is_indeterminate ? NAN : pow(std::fabs(x), y);
}

Real rootn(Real x, Real n) {
  if (n == 0 || std::isnan(x) || (x < 0 && !is_odd(n))) return NAN;
  const Real magnitude = positive_power(std::fabs(x), 1 / n);
  return is_odd(n) ? with_sign_of(x, magnitude) : magnitude;
}

Division remquo(Real x, Real y) {
  if (!std::isfinite(x) || std::isnan(y) || y == 0) return {NAN, 0};
  const Real divisor = std::fabs(y);
  Real rest = std::fabs(x);
  if (rest >= 128 * divisor) rest = std::fmod(rest, 128 * divisor);
  int quotient = 0;
  for (int bit = 64; bit > 0; bit /= 2) {
    if (rest < bit * divisor) continue;
    rest -= bit * divisor;
    quotient += bit;
  }
  if (2 * rest > divisor || (2 * rest == divisor && quotient % 2 != 0)) {
    rest -= divisor;
    ++quotient;
  }
  return {with_sign_of(x, rest), (std::signbit(x) == std::signbit(y) ? quotient : -quotient) % 128};
}

Real nextafter(Real x, Real y, const Type& type) {
  if (std::isunordered(x, y)) return NAN;
  if (x == y) return y;
  if (x == 0) return with_sign_of(y, type.ulp(0));
  return type.decode((y > x) == (x > 0) ? type.encode(x) + 1 : type.encode(x) - 1);
}

Real fma(Real x, Real y, Real z, const Type& type) {
  if (!std::isfinite(x) || !std::isfinite(y) || x == 0 || y == 0) return x * y + z;
  if (!std::isfinite(z)) return z;
  ExactSum sum;
  sum.add_product(x, y);
  sum.add_product(z, 1);
  return sum.rounded(type);
}

}  // namespace clprobe::numeric::float_reference

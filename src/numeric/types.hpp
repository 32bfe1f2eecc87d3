#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "model/element.hpp"

// The arithmetic types of OpenCL C as data, so that one piece of code serves them all.
namespace clprobe::numeric {

// An element of any type. Signed integers are sign-extended.
using Bits = std::uint64_t;
// On some hosts this is no wider than double.
using Real = long double;

enum class Rounding : std::uint8_t { nearest_even, toward_zero, up, down };

struct Type {
  using Kind = ElementType::Kind;

  const char* name;
  Kind kind;
  int bits;

  bool operator==(const Type& other) const { return kind == other.kind && bits == other.bits; }
  bool is_float() const { return kind == Kind::floating; }
  bool is_signed() const { return kind == Kind::signed_integer; }
  Bits mask() const { return ~Bits{0} >> (64 - bits); }
  ElementType element() const;

  // --- Integer types.
  Bits highest() const { return is_signed() ? mask() >> 1U : mask(); }
  Bits lowest() const { return is_signed() ? ~highest() : 0; }
  Bits wrap(Bits value) const;
  bool is_negative(Bits value) const { return is_signed() && value >> 63U != 0; }
  bool is_less(Bits a, Bits b) const { return a - lowest() < b - lowest(); }

  // --- Floating-point types.
  int digits() const;
  // Two to this power is the first to overflow.
  int max_exponent() const { return 1 << (bits - digits() - 1); }
  Real epsilon() const;
  Real smallest_normal() const;
  Real largest() const;
  Real ulp(Real value) const;
  bool is_denormal(Real value) const;
  // To a multiple of ulp(value), as if nothing could overflow.
  Real round_unbounded(Real value, Rounding mode) const;
  Real round(Real value, Rounding mode = Rounding::nearest_even) const;

  // --- Both. An integer must be in range, and anything else is rounded to nearest.
  Bits encode(Real value) const;
  Real decode(Bits value) const;
};

inline constexpr Type i8{"char", Type::Kind::signed_integer, 8};
inline constexpr Type u8{"uchar", Type::Kind::unsigned_integer, 8};
inline constexpr Type i16{"short", Type::Kind::signed_integer, 16};
inline constexpr Type u16{"ushort", Type::Kind::unsigned_integer, 16};
inline constexpr Type i32{"int", Type::Kind::signed_integer, 32};
inline constexpr Type u32{"uint", Type::Kind::unsigned_integer, 32};
inline constexpr Type i64{"long", Type::Kind::signed_integer, 64};
inline constexpr Type u64{"ulong", Type::Kind::unsigned_integer, 64};
inline constexpr Type f16{"half", Type::Kind::floating, 16};
inline constexpr Type f32{"float", Type::Kind::floating, 32};
inline constexpr Type f64{"double", Type::Kind::floating, 64};

inline constexpr std::array integer_types{i32, u32, i64, u64, i16, u16, i8, u8};
inline constexpr std::array float_types{f32, f64, f16};
inline constexpr std::array vector_widths{2, 3, 4, 8, 16};

Type integer_type(int bits, bool is_signed);
// One vector width for each name and type, so that all widths are used but few are compiled.
int some_width(const std::string& name, const Type& type, int widest = 16);
Real round_to_integer(Real value, Rounding mode);

// A scalar or vector type.
struct Shape {
  Type type;
  int width = 1;

  // "4", or "" for a scalar.
  std::string suffix() const { return width == 1 ? "" : std::to_string(width); }
  std::string name() const { return type.name + suffix(); }
};

}  // namespace clprobe::numeric

#pragma once

#include "integer/integer.hpp"

// What the integer operations must give. Only the bits that fit the result's type count.
namespace clprobe::probes::numeric::integer_reference {

// These five leave signed overflow and division by zero open.
IntegerResult add(const Lane& in);
IntegerResult subtract(const Lane& in);
IntegerResult multiply(const Lane& in);
IntegerResult divide(const Lane& in);
IntegerResult remainder(const Lane& in);

IntegerResult shift_left(const Lane& in);
IntegerResult shift_right(const Lane& in);
IntegerResult rotate(const Lane& in);
IntegerResult leading_zeros(const Lane& in);
IntegerResult trailing_zeros(const Lane& in);

IntegerResult add_sat(const Lane& in);
IntegerResult sub_sat(const Lane& in);
IntegerResult mad_sat(const Lane& in);
IntegerResult mul_hi(const Lane& in);
IntegerResult mad_hi(const Lane& in);
IntegerResult hadd(const Lane& in);
IntegerResult rhadd(const Lane& in);
IntegerResult mul24(const Lane& in);
IntegerResult mad24(const Lane& in);

IntegerResult min(const Lane& in);
IntegerResult max(const Lane& in);
IntegerResult clamp(const Lane& in);
IntegerResult select(const Lane& in);
// 1 for a true scalar, and -1 in a vector.
IntegerResult truth(const Lane& in, bool holds);

// The value of `to` that is nearest to a value of `from`.
Bits saturate(Bits value, const Type& from, const Type& to);

}  // namespace clprobe::probes::numeric::integer_reference

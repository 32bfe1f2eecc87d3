#pragma once

#include <optional>

#include "numeric/types.hpp"

namespace clprobe::numeric {

// One lane's operands, and the type of x.
struct Scalars {
  Bits x;
  Bits y;
  Bits z;
  Type type;
  bool in_vector;
};
// None where the specification leaves the result open.
using IntegerResult = std::optional<Bits>;

}  // namespace clprobe::numeric

// What the integer operations must give. Only the bits that fit the result's type count.
namespace clprobe::numeric::integer_reference {

// These five leave signed overflow and division by zero open.
IntegerResult add(const Scalars& in);
IntegerResult subtract(const Scalars& in);
IntegerResult multiply(const Scalars& in);
IntegerResult divide(const Scalars& in);
IntegerResult remainder(const Scalars& in);

IntegerResult shift_left(const Scalars& in);
IntegerResult shift_right(const Scalars& in);
IntegerResult rotate(const Scalars& in);
IntegerResult leading_zeros(const Scalars& in);
IntegerResult trailing_zeros(const Scalars& in);

IntegerResult add_sat(const Scalars& in);
IntegerResult sub_sat(const Scalars& in);
IntegerResult mad_sat(const Scalars& in);
IntegerResult mul_hi(const Scalars& in);
IntegerResult mad_hi(const Scalars& in);
IntegerResult hadd(const Scalars& in);
IntegerResult rhadd(const Scalars& in);
IntegerResult mul24(const Scalars& in);
IntegerResult mad24(const Scalars& in);

IntegerResult min(const Scalars& in);
IntegerResult max(const Scalars& in);
IntegerResult clamp(const Scalars& in);
IntegerResult select(const Scalars& in);
// 1 for a true scalar, and -1 in a vector.
IntegerResult truth(const Scalars& in, bool holds);

// The value of `to` that is nearest to a value of `from`.
Bits saturate(Bits value, const Type& from, const Type& to);

}  // namespace clprobe::numeric::integer_reference

#pragma once

#include <optional>

#include "numeric/types.hpp"

namespace clprobe::numeric {

// None if the rounded value is out of range, or NaN.
std::optional<Bits> float_to_integer(Real value, const Type& to, Rounding mode);
Bits float_to_saturated(Real value, const Type& to, Rounding mode);
// In integer arithmetic, as the host may have no floating-point type that holds 64 bits.
Real integer_to_float(Bits value, const Type& from, const Type& to, Rounding mode);

}  // namespace clprobe::numeric

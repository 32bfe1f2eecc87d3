#pragma once

#include "numeric/types.hpp"

// The functions that a host's library lacks, or cannot be trusted with. Their operands are values
// of type double, and they follow OpenCL C at zeros, infinities and NaN.
namespace clprobe::numeric::float_reference {

inline constexpr Real pi = 3.14159265358979323846264338327950288L;

// Some libraries reduce the angle with too few digits of pi.
Real sin(Real x);
Real cos(Real x);
Real tan(Real x);
Real sinpi(Real x);
Real cospi(Real x);
Real tanpi(Real x);
Real atan2pi(Real y, Real x);

Real asin(Real x);
Real acos(Real x);
Real asinh(Real x);
Real acosh(Real x);
Real atanh(Real x);
Real tgamma(Real x);

Real pow(Real x, Real y);
Real powr(Real x, Real y);
Real rootn(Real x, Real n);

struct Division {
  Real remainder;
  int quotient;  // its sign and its seven lowest bits
};
Division remquo(Real x, Real y);

Real nextafter(Real x, Real y, const Type& type);
// x * y + z, rounded once to the type's precision.
Real fma(Real x, Real y, Real z, const Type& type);

}  // namespace clprobe::numeric::float_reference

#pragma once

#include <string_view>

#include "numeric/batch.hpp"
#include "probe/fixture.hpp"

namespace clprobe::numeric {

// How far a result may be from the exact one. With no margin it must be correctly rounded.
struct Tolerance {
  Real ulps = 0;
  Real absolute = 0;
  bool may_flush = false;         // a denormal result may be zero
  bool any_zero = false;          // the sign of a zero is open
  bool may_round_inward = false;  // for a device that rounds toward zero
  bool is_only_advisable = false;
};

Answer within(Real exact, const Type& type, const Tolerance& tolerance);

// What is added to a limit for the host's own error, as a share of it: 1/16 for double on x86.
Real host_error_share(const Type& type);

// The property that holds the device's claims about a type.
const char* fp_config_of(const Type& type);
// For the correctly rounded operations of this device.
Tolerance basic_tolerance(const Claims& claims, const Type& type);
// For a function of the table of limits. Where that has none, a third of the digits should be
// right. None if the host's own results are too imprecise to judge by.
std::optional<Tolerance> function_tolerance(const Claims& claims, std::string_view function,
                                            const Shape& shape);

}  // namespace clprobe::numeric

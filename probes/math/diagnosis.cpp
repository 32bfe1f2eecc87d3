#include "math/math.hpp"

namespace clprobe::numeric {

// A library of math functions that has either of these faults tends to have it in many places.
void diagnose_math(Failure& failure) {
  if (failure.only_sign_of_zero) {
    failure.known_cause = "the wrong sign of zero";
    failure.advice = "This matters only where the sign of a zero does.";
  } else if (failure.call == cl::BuildProgram.name && text::contains(failure.message, "_Z")) {
    failure.known_cause = "a math function is missing";
    failure.advice = "Call the function on another type.";
  }
}

}  // namespace clprobe::numeric

#include "math/math.hpp"

namespace clprobe::probes::numeric {

// A library of math functions that has either of these faults tends to have it in many places.
void diagnose_math(Attempt& failure) {
  auto& result = failure.result;
  const text::Strings zeros{"+0", "-0"};
  if (text::has(zeros, result.expected) && text::has(zeros, result.observed)) {
    failure.symptom = "the wrong sign of zero";
    failure.symptom_is_telling = true;
    result.advice = "This matters only where the sign of a zero does.";
  } else if (result.call == cl::BuildProgram.name && text::contains(failure.symptom, "_Z")) {
    failure.symptom = "a math function is missing";
    failure.symptom_is_telling = true;
    result.advice = "Call the function on another type.";
  }
}

}  // namespace clprobe::probes::numeric

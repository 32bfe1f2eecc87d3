#pragma once

#include "reduce/candidate.hpp"

namespace clprobe::reduce {

// What the text shows to be undefined, or left to the driver, and no run does. Each is a sentence.
text::Strings doubts_in(const Candidate& candidate);

}  // namespace clprobe::reduce

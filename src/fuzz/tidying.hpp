#pragma once

#include "fuzz/program.hpp"

namespace clprobe::fuzz {

// Folds constants, and drops operands that change nothing, as a person would have. The kernel
// computes the same. Calls of built-in functions stay, since a compiler may fold those wrongly.
void tidy(Program& program);

}  // namespace clprobe::fuzz

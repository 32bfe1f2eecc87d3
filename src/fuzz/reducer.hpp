#pragma once

#include "fuzz/program.hpp"
#include "reduce/search.hpp"

namespace clprobe::fuzz {

// At every step the kernel is still defined, and still fails. It must have one launch.
void reduce_in_place(Program& failing, const reduce::Trials<Program>& trials);

}  // namespace clprobe::fuzz

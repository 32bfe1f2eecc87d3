#pragma once

#include "fuzz/program.hpp"
#include "reduce/search.hpp"

namespace clprobe::fuzz {

// Its result may be undefined.
using Edit = reduce::Edit<Program>;

// The boldest come first. It gives the kernel's parts the ids by which the edits find them.
std::vector<Edit> edits_of(Program& program);

// An edit is progress only if this falls, so reduction ends.
std::size_t weight_of(const Program& program);

// Whether every break and continue has something to leave, and there is an output to check.
bool is_well_formed(const Program& program);

}  // namespace clprobe::fuzz

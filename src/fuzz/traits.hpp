#pragma once

#include <set>

#include "fuzz/program.hpp"

namespace clprobe::fuzz {

// What a kernel has that a compiler could go wrong on, such as "rotate" or "barrier-in-loop".
using Traits = std::set<std::string>;

Traits traits_of(const Program& program);

// Those of a reduced kernel's traits that tell its fault from others. Where barriers are needed,
// the arithmetic only makes the fault show.
Traits telling_among(Traits traits);

}  // namespace clprobe::fuzz

#pragma once

#include <functional>

#include "fuzz/program.hpp"

namespace clprobe::fuzz {

struct Trials {
  // The positions of some of those that still fail in the same way, in rising order. It gives none
  // only if none does, or if the time is up.
  std::function<std::vector<std::size_t>(const std::vector<Program>&)> still_failing;
  std::function<bool()> has_time;
  std::size_t at_once = 1;
};

// At every step the kernel is still defined, and still fails. It must have one launch.
void reduce_in_place(Program& failing, const Trials& trials);

}  // namespace clprobe::fuzz

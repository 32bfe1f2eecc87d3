#pragma once

#include "reduce/candidate.hpp"

namespace clprobe::reduce {

bool has_loops(const Candidate& candidate);

struct Bounds {
  std::uint64_t trips = 0;       // of a loop or a goto, in one call of its function
  bool checks_accesses = false;  // one that is outside every buffer and variable goes elsewhere
  bool counts_barriers =
      false;  // in place of waiting at them, so that a divergent one does no harm
};

// The same launch with a further, last argument, which changes if a bound is broken. None if the
// kernel has something that cannot be bounded.
std::optional<Candidate> bounded(Candidate candidate, const Bounds& bounds);

// Both take what that argument holds after the launch.
bool has_broken_bounds(std::string_view control);
// Whether two work-items of one of the first groups have passed different barriers.
bool have_parted(std::string_view control, const launch::Launch& launch);

}  // namespace clprobe::reduce

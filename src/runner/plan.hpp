#pragma once

#include <cstddef>
#include <vector>

#include "probe/probe.hpp"

namespace clprobe {

// A probe of a run, and its ties to the others, by position in the plan.
struct PlannedProbe {
  const Probe* probe;
  std::vector<std::size_t> prerequisites;
  std::vector<std::size_t> controls;  // of words that its kernel uses
  std::size_t family = 0;             // the position of the family's first probe
  std::size_t program = 0;            // and that of the first probe with the same program
  std::size_t sharers = 0;            // of its program
  bool is_awaited = false;            // by another probe
  bool starts_early = false;  // it, or one that awaits it, may hold its worker up for seconds
};

using Plan = std::vector<PlannedProbe>;

// Whether it is worth saving seconds on the start of workers.
inline bool is_long(const Plan& plan) { return plan.size() >= 100; }

// With `independent`, no probe waits for another. Throws std::logic_error if some wait in a circle.
Plan make_plan(const std::vector<const Probe*>& probes, bool independent = false);

}  // namespace clprobe

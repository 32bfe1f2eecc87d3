#pragma once

#include <vector>

#include "runner/plan.hpp"
#include "runner/verdict.hpp"

namespace clprobe {

struct Findings {
  std::vector<Result> results;
  Fields facts;
  std::vector<Obstacle> obstacles;  // of those that were blocked
  text::Strings spared;             // the ids of those that a quick run did not need
};

// Takes the evidence on each probe of the plan, and adds what it shows about the others. A probe
// that never finished a run, as after Ctrl-C, has no result.
Findings sum_up(const Plan& plan, std::vector<Evidence> evidence, bool keep_logs = false);

}  // namespace clprobe

#pragma once

#include <vector>

#include "runner/schedule.hpp"

namespace clprobe {

struct Findings {
  std::vector<Result> results;
  Fields facts;
};

// Lays each failure at the right door, now that all are known. A probe that never finished a run,
// as after Ctrl-C, has no result.
Findings sum_up(const Plan& plan, const std::vector<Standing>& standings);

}  // namespace clprobe

#pragma once

#include "probe/probe.hpp"
#include "runner/evidence.hpp"

namespace clprobe {

struct Verdict {
  Result result;
  Observation basis;  // that the result rests on
};

// The one place where what was seen becomes a result. It is pure, and reads no sentence. The
// evidence must have a run or an obstacle.
Verdict verdict(const ProbeInfo& probe, const Evidence& evidence);

// Whether it alone makes a device one to use with care.
inline bool is_everyday_fault(const Result& result) {
  return result.failed() && result.severity > Severity::note && result.impact == Impact::everyday;
}

// For a job that ran once, and is no probe of a run.
Result result_of(const Observation& seen);

}  // namespace clprobe

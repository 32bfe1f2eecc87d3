#pragma once

#include <string>

#include "runner/examiner.hpp"

namespace clprobe {

// A probe's first run, with what it takes to repeat it.
struct Sighting {
  Attempt attempt;
  Job job;
  History history;             // of its worker, before it
  bool followed_risk = false;  // which may have damaged the driver
};

// Equal for failures that are to be one oddity.
std::string cause_of(const Probe& probe, const Attempt& attempt);

// Runs a failed probe again, built alone, to learn how repeatable the failure is and whether
// -cl-opt-disable cures it. The examiner's present worker, if any, serves only if the failure shows
// there just as before.
// The answer is a failure, unless only an earlier risky probe can have caused it. It has
// `shared_program` set if only a shared program shows it.
Attempt confirm(Examiner& examiner, const Probe& probe, const Sighting& first);

}  // namespace clprobe

#pragma once

#include "pool/task.hpp"
#include "runner/evidence.hpp"
#include "runner/plan.hpp"

// What the pool is asked for, for each run of a probe.
namespace clprobe {

// With only the probe's own code.
Job job_of(const Probe& probe);

// Whether it is likely to wait for the end of the run.
bool goes_last(const PlannedProbe& planned);

// With `is_confirmed` false, a failure will count as it stands.
Task first_task(const PlannedProbe& planned, bool is_confirmed);

// How a probe first ran, if it failed.
struct FirstFailure {
  BuildSettings build;
  History history;        // of its worker, before it
  std::size_t order = 0;  // among the device's failures
};

// With `spares_workers`, the reruns of several failures may share one.
Task rerun_task(const PlannedProbe& planned, Run::Purpose purpose, const std::vector<Run>& runs,
                const FirstFailure& first, bool spares_workers);

Task workaround_task(const Probe& probe, std::size_t index);
// These wait for the ordinary probes, so that one new worker can take them all.
Task setting_task(const Probe& probe);

}  // namespace clprobe

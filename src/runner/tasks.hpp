#pragma once

#include "pool/task.hpp"
#include "runner/evidence.hpp"
#include "runner/plan.hpp"

// What the pool is asked for, for each run of a probe.
namespace clprobe {

// With only the probe's own code.
Job job_of(const Probe& probe);

// For two probes of one family.
bool goes_before(const PlannedProbe& a, const PlannedProbe& b);

// With `is_confirmed` false, a failure will count as it stands.
Task first_task(const PlannedProbe& planned, bool is_confirmed);

// How soon a failure is run again.
enum class Haste : std::uint8_t {
  none,        // after the ordinary probes
  next_round,  // after the likeliest to fail, so that one new worker can confirm all their failures
  at_once,
};

// How a probe first ran, if it failed.
struct FirstFailure {
  BuildSettings build;
  History history;        // of its worker, before it
  std::size_t order = 0;  // among the device's failures
  Haste haste = Haste::none;
};

// With `spares_workers`, the reruns of several failures may share one.
Task rerun_task(const PlannedProbe& planned, Run::Purpose purpose, const std::vector<Run>& runs,
                const FirstFailure& first, bool spares_workers);

// The smoke test with a kernel that no cache holds, as soon as can be.
Task device_check_task();

// With `tries_all`, those with one source share a program.
Task workaround_task(const Probe& probe, std::size_t index, bool tries_all);
// For the purposes `unoptimised` and `cure`.
Task unoptimised_task(const Probe& probe, Run::Purpose purpose);
Task setting_task(const Probe& probe);

}  // namespace clprobe

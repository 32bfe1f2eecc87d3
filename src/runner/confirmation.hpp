#pragma once

#include <optional>
#include <vector>

#include "probe/probe.hpp"
#include "runner/evidence.hpp"

// A failed probe runs again, to show how repeatable the failure is and whether -cl-opt-disable
// cures it. These functions are pure.
namespace clprobe {

// How often it has run, and failed.
struct Tally {
  std::uint64_t runs = 0;
  std::uint64_t failures = 0;
};
Tally tally_of(const std::vector<Run>& runs, std::initializer_list<Run::Purpose> purposes);

// The runs with only the probe's own code that count. One in a used worker does so only if the
// failure shows there just as at first.
std::vector<const Run*> runs_alone(const std::vector<Run>& runs);

// Whether the failure has come again each time that such a run has repeated its circumstances.
bool is_replayed_by(const std::vector<Run>& runs, Run::Purpose purpose);

// Whether the last run had this purpose, and has got right what the probe gets wrong alone.
bool ends_cured(const std::vector<Run>& runs, Run::Purpose purpose);

// None once the runs so far settle the matter.
std::optional<Run::Purpose> next_run(const Probe& probe, const std::vector<Run>& runs);
// The same for the runs after those, which try -cl-opt-disable.
std::optional<Run::Purpose> next_cure(const Probe& probe, const std::vector<Run>& runs);

}  // namespace clprobe

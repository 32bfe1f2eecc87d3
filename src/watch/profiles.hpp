#pragma once

#include "model/result.hpp"
#include "watch/launches.hpp"

// What a maintainer needs to know of a run, whether or not it has gone wrong.
namespace clprobe::watch {

// Of the kernel and device of that entry. docs/report-format.md describes the fields.
Fields profile_of_kernel(RecordedLaunches& recorded, const RecordedLaunches::Entry& entry);

Fields profile_of_run(const recording::Profile& profile, std::uint64_t milliseconds);
// If builds or transfers plainly dominate such a profile.
std::optional<Result> note_on_time(const Fields& profile);

}  // namespace clprobe::watch

#pragma once

#include <vector>

#include "render/wording.hpp"

namespace clprobe {

// A line each on groups, atomics, printf and build options, as far as their probes were run, and
// some on a watched program's kernels. Nothing is escaped.
std::vector<Labelled> answers_for(const Report& report, const DeviceReport& device);

// The label of the answer that a probe's result goes into, or "".
std::string_view topic_of(const std::string& id);

}  // namespace clprobe

#pragma once

#include <optional>

#include "pool/worker.hpp"
#include "probe/probe.hpp"

namespace clprobe {

// A documented setting that makes a driver compile work-groups in another way. The driver's name
// chooses only what is tried: whether it cures a failure is measured.
std::optional<os::EnvironmentChange> setting_worth_trying(const Target& target);

// Whether such a setting could have a bearing on the probe.
bool is_about_work_groups(const Probe& probe);

}  // namespace clprobe

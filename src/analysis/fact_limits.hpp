#pragma once

#include "model/report.hpp"

namespace clprobe {

// Whether the probe with this id tests what the fact is about.
bool bears_on(const std::string& id, const std::string& fact);

// A fact says little, and must not hide a finding. This names the violations and hazards in what
// each fact is about. It drops a fact that has no value, but still names what is wrong there.
void limit_facts(DeviceReport& device);

}  // namespace clprobe

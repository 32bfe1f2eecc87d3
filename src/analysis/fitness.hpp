#pragma once

#include "model/report.hpp"
#include "text/strings.hpp"

namespace clprobe {

// A probed device's verdict. It is sound only if the probes with these ids have all had their turn.
Fitness fitness_of(const DeviceReport& device, const text::Strings& essential_ids,
                   const text::Strings& spared_ids = {});

}  // namespace clprobe

#pragma once

#include "model/value.hpp"
#include "probe/probe.hpp"

namespace clprobe {

// What `probes` and `explain` print as JSON.
Fields describe_probe(const Probe& probe);

}  // namespace clprobe

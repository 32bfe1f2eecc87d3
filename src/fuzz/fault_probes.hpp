#pragma once

#include "fuzz/faults.hpp"
#include "probe/probe.hpp"

namespace clprobe::fuzz {

// A probe of the fault's smallest kernel, so that it is confirmed and judged like any other.
Probe probe_for(const Fault& fault, const std::string& id);

// Globs of the battery's probes that have the fault's trigger.
text::Strings relatives_of(const Fault& fault);

}  // namespace clprobe::fuzz

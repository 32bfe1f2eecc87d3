#pragma once

#include "fuzz/faults.hpp"
#include "kernel_source/constructs.hpp"
#include "probe/probe.hpp"

namespace clprobe::fuzz {

// A probe of the fault's smallest kernel, so that it is confirmed and judged like any other.
Probe probe_for(const Fault& fault, const std::string& id);

// What its smallest kernel holds that sets it apart, to be matched with the triggers of probes.
kernel_source::Constructs telling_constructs(const Fault& fault);

}  // namespace clprobe::fuzz

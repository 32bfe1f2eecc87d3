#pragma once

#include "kernel_source/constructs.hpp"
#include "probe/probe.hpp"

namespace clprobe::kernel_source {

// What a kernel has to hold to meet the fault of a probe.
struct Trigger {
  text::Strings constructs;  // globs, of which any will do. None if the fault is not of kernels
  std::string type;          // that the probe has failed at, if it is of a call
  std::size_t rank = 0;      // among the probe's lists: the lower, the more it takes

  std::vector<Occurrence> occurrences_in(const Constructs& found) const;
  bool is_in(const Constructs& found) const { return !occurrences_in(found).empty(); }
};

// Those of the probe's own kernel and build options.
Constructs constructs_of(const ProbeInfo& probe);

// The summary of a failure narrows it down to the call and the type that have failed.
Trigger trigger_of(const ProbeInfo& probe, std::string_view summary = "");

}  // namespace clprobe::kernel_source

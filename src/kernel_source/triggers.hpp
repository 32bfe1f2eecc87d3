#pragma once

#include "kernel_source/constructs.hpp"
#include "model/result.hpp"

namespace clprobe::kernel_source {

// What a kernel has to hold to meet the fault of a probe.
struct Trigger {
  text::Strings constructs;  // globs, of which any will do. None if the fault is not of kernels
  std::string type;          // that the probe has failed at, if it is of a call
  std::size_t rank = 0;      // the lower, the more it takes

  std::vector<Occurrence> occurrences_in(const Constructs& found) const;
};

// The summary is that of a failure, and may be "".
Trigger trigger_of(std::string_view id, std::string_view summary);

}  // namespace clprobe::kernel_source

#pragma once

#include <map>
#include <memory>

#include "kernel_source/guards.hpp"
#include "probe/observation.hpp"

namespace clprobe::experiment {

// Equal contents are shared, so equal pointers mean equal bytes.
using Bytes = std::shared_ptr<const std::string>;

struct Overrun {
  std::size_t argument = 0;
  std::size_t bytes_before = 0;
  std::size_t bytes_after = 0;
};

// What one run of a launch has left.
struct Output {
  struct Memory {
    Bytes before;
    Bytes after;
  };

  Observation seen;
  std::map<std::size_t, Memory> memories;  // by argument
  std::vector<Overrun> overruns;
  const kernel_source::GuardedKernel* guarded = nullptr;
  std::vector<std::uint32_t> control;  // of a kernel with guards

  bool has_ended() const { return seen.passed(); }
  bool is_sound() const { return has_ended() && overruns.empty(); }
  // Whether the kernel itself has crashed, hung, or made the device fail.
  bool has_died() const;
};

}  // namespace clprobe::experiment

#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "os/process.hpp"
#include "probe/attempt.hpp"
#include "runner/breadcrumb.hpp"

namespace clprobe {

// How and where a worker ended.
struct Death {
  std::optional<os::ExitStatus> status;  // none if it overran the time-out
  std::chrono::milliseconds timeout;
  Position position;
  std::string output;
  bool was_only_slow = false;  // it overran while the driver was still answering
};

// The failure that it amounts to, if any. The caller fills in the id.
Attempt attempt_ended_by(const Death& death);

// The step that a call belongs to: load, discovery, context, build, launch, release, exit or call.
std::string step_of(const std::string& call);

}  // namespace clprobe

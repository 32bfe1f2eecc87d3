#pragma once

#include "worker/job_runner.hpp"

namespace clprobe {

// The first argument of a process that is to be a worker.
inline constexpr const char* worker_argument = "--internal-worker";

// A worker's main function: it serves the supervisor until told to exit.
int serve_supervisor(BuiltInProbes built_in);

}  // namespace clprobe

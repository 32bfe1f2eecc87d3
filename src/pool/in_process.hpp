#pragma once

#include <memory>

#include "pool/worker.hpp"
#include "worker/job_runner.hpp"

namespace clprobe {

// Loads the target's driver into this very process, for the sake of debuggers. A crash is then
// clprobe's own, and nothing times out. All targets of a run must have the same driver.
std::unique_ptr<Worker> in_process_worker(const Target& target, BuiltInProbes built_in);

}  // namespace clprobe

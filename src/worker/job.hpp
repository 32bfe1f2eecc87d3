#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "launch/test_file.hpp"
#include "probe/fixture.hpp"

namespace clprobe {

// What a worker is to run.
struct Job {
  std::string id;  // of a built-in probe, unless the job carries a test
  std::optional<launch::KernelTest> test;
  BuildSettings build;
  std::optional<std::size_t> workaround;  // of the probe, to run in its place
  bool is_sample = false;                 // of the probe, likewise
  bool starts_cold = false;               // in a new process, which has not loaded the driver
  bool then_exit = false;   // the process must then release everything and exit cleanly
  std::string handed_over;  // by the same job, in another process
  std::optional<std::chrono::milliseconds> patience;  // if that is less than the time-out
};

// Jobs that one process has run, in their order.
using History = std::vector<std::shared_ptr<const Job>>;

}  // namespace clprobe

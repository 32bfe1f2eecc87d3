#pragma once

#include "cli/command.hpp"
#include "experiment/evidence.hpp"
#include "kernel_source/constructs.hpp"
#include "launch/loading.hpp"
#include "model/report.hpp"
#include "runner/supervisor.hpp"

// Ties between the user's kernels and the faults of the battery.
namespace clprobe {

// What --for names.
class UsersKernels {
 public:
  // Complains of each file that it cannot read. Throws InputError if it can read none.
  explicit UsersKernels(const Arguments& arguments);

  bool has_problems() const { return has_problems_; }
  // Adds what touches them, and whether their launches would fit. Does nothing without --for.
  void mark(Report& report) const;

 private:
  std::optional<kernel_source::Constructs> constructs_;
  std::vector<launch::LoadedFile> test_files_;
  bool has_problems_ = false;
};

struct FailingKernel {
  Result* result;
  std::shared_ptr<const launch::TestProgram> program;
  std::string name;
  // What could show that a probe fails for the same reason.
  bool is_cured_unoptimised = false;
  bool is_cured_by_setting = false;
  std::string message = {};  // the signature of a crash's or a compiler's message
};

// With the cures and the message that the runs of a test file's probe have shown.
FailingKernel with_evidence(FailingKernel kernel, const Evidence& evidence);
// The same from the experiments on a launch.
FailingKernel with_evidence(FailingKernel kernel, const experiment::Evidence& evidence);

// Runs the probes whose trigger these kernels hold, and relates each kernel to those that fail with
// the same message, or that have the same cure. Seeking a cure takes new workers, so it can be
// limited to some of the probes that fail: those whose trigger takes most.
void point_to_probes(std::vector<FailingKernel> kernels, const Target& target, RunSettings settings,
                     std::optional<std::size_t> most_cures = {});

}  // namespace clprobe

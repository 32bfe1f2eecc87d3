#pragma once

#include "experiment/saving.hpp"
#include "watch/launches.hpp"

namespace clprobe::watch {

struct ReviewSettings {
  // The replayer's device at a place, if it has one.
  std::function<std::optional<std::size_t>(const recording::Place&)> device_at;
  bool was_ended = false;  // the program, so a launch that had not ended may hang
  bool takes_risks = false;
  // Gets a stem and a test for each kernel, if it is given.
  std::function<void(const std::string&, const experiment::SavedTest&)> save;
  std::function<void(const std::string&)> show_progress;
};

// What the launches of one kernel on one device have shown.
struct KernelReview {
  std::size_t device = 0;
  Result result;
  // If the driver is blamed.
  std::shared_ptr<const launch::TestProgram> program;
  experiment::Evidence evidence;
  // If it has made a later call fail.
  std::optional<recording::LateError> late_error;
  std::string why_not_saved;
};

// In the order of their first launches. After Ctrl-C it returns what it has.
std::vector<KernelReview> review_kernels(RecordedLaunches& recorded, experiment::Replayer& replayer,
                                         const ReviewSettings& settings);

}  // namespace clprobe::watch

#pragma once

#include <functional>

#include "experiment/saving.hpp"
#include "watch/launches.hpp"

namespace clprobe::watch {

struct ReviewSettings {
  // The replayer's device at a place, if it has one.
  std::function<std::optional<std::size_t>(const recording::Place&)> device_at;
  bool was_ended = false;  // the program, so a launch that had not ended may hang
  bool takes_risks = false;
  // If it is given, it gets a stem, and what makes the files under that or another one.
  using FilesFor = std::function<std::map<std::string, std::string>(const std::string& stem)>;
  std::function<std::string(const std::string&, const FilesFor&)> save;  // gives the stem used
  std::function<void(const std::string&)> show_progress;
};

// What the launches of one kernel on one device have shown, or a failed build.
struct KernelReview {
  std::size_t device = 0;
  Result result;
  // If the driver is blamed.
  std::shared_ptr<const launch::TestProgram> program;
  experiment::Evidence evidence;
  launch::Launch launch;
  // If it has made a later call fail.
  std::optional<recording::LateError> late_error;
  std::string why_not_saved;
  text::Strings guesses;  // about the types of its arguments
  std::string saved_stem;
};

// Adds them in the order of their first launches, so that Ctrl-C leaves those that are done. The
// replayer must be open.
void review_kernels(RecordedLaunches& recorded, experiment::Replayer& replayer,
                    const ReviewSettings& settings, std::vector<KernelReview>& reviews);

}  // namespace clprobe::watch

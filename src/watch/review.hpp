#pragma once

#include "replay/replays.hpp"
#include "watch/launches.hpp"

namespace clprobe::watch {

struct ReviewSettings {
  // The replayer's device at a place, if it has one.
  std::function<std::optional<std::size_t>(const recording::Place&)> device_at;
  bool was_ended = false;  // the program, so a launch that had not ended may hang
  bool takes_risks = false;
  std::string save_folder;
  std::function<void(const std::string&)> show_progress;
};

// What the launches of one kernel on one device have shown.
struct KernelReview {
  std::size_t device = 0;
  Result result;
  std::shared_ptr<const launch::TestProgram> suspect;  // its program, if the driver may be wrong
  std::string why_not_saved;
};

// In the order of their first launches. After Ctrl-C it returns what it has.
std::vector<KernelReview> review_kernels(RecordedLaunches& recorded, replay::Replayer& replayer,
                                         const ReviewSettings& settings);

}  // namespace clprobe::watch

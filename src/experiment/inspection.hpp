#pragma once

#include "experiment/experiments.hpp"

namespace clprobe::experiment {

// What Oclgrind says of one launch.
class Inspection {
 public:
  Inspection(Trials& trials, Experiments& experiments);

  // The run to start with: all groups if they are few, and else some. None without Oclgrind.
  std::optional<Variant> first_run() const;
  void read_first_run();
  // For a launch that has something to explain, unless that would take too long.
  void run_whole();

  const std::optional<Sign>& sign() const { return sign_; }
  // A read beside a store, on whose order no result depends.
  const std::optional<Sign>& idle_race() const { return idle_race_; }
  // Whether it has run every group, and said nothing.
  bool is_clean() const { return is_clean_; }
  // Whether it has said anything that is no sign, but might be a mistake.
  bool has_doubts() const { return has_doubts_; }
  // Its build, if that has run every group to the end.
  std::optional<Build> whole() const { return whole_; }
  // Where it sees a use of an uninitialised value. Its false alarms make that no sign.
  std::vector<Place> uninitialised_uses();
  // As Result::checks has it.
  const std::string& status() const { return status_; }

 private:
  void read(Build::Inspection inspection);

  Trials& trials_;
  Experiments& experiments_;
  std::optional<std::size_t> device_;
  bool has_room_for_races_ = true;
  std::optional<Sign> sign_;
  std::optional<Sign> idle_race_;
  bool is_clean_ = false;
  bool has_doubts_ = false;
  std::optional<Build> whole_;
  std::string status_;
};

}  // namespace clprobe::experiment

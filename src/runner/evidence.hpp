#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "probe/observation.hpp"

namespace clprobe {

// One run of a probe.
struct Run {
  enum class Purpose : std::uint8_t {
    first,
    alone,          // with only its own code
    repeat,         // the same again, in the same worker
    unoptimised,    // the same with -cl-opt-disable
    cure,           // the same in a fresh worker, where nothing right can be left over
    shared,         // as at first, but in a fresh worker
    after_history,  // the same, after all that its first worker had run
  };

  Purpose purpose = Purpose::first;
  Observation seen;
  bool was_fresh = true;       // its worker
  bool followed_risk = false;  // its worker may have been damaged, and so it has to be confirmed
};

// One run of one of a probe's workarounds.
struct Attempt {
  std::string advice;
  std::string avoids;
  bool worked = false;

  // One that avoids a trait, and has no advice, only narrows down the trigger.
  bool follows_own_advice() const { return advice.empty() && avoids.empty(); }
};

// What is wrong with the machine, and explains a failure.
struct Diagnosis {
  std::string cause;  // none if it is only likely, which adds the advice and excuses nothing
  std::string advice;
};

// All that is known of one probe on one device.
struct Evidence {
  std::vector<Run> runs;
  std::vector<Attempt> attempts;
  std::string curing_setting;  // of the driver, as NAME=value, with which the probe has passed
  std::optional<Obstacle> obstacle;  // why it has not run, or why its runs do not count
  bool is_spared = false;            // by a quick run, in which its representative has passed
  // Its program holds the code of a probe that has failed by itself, or could not finish.
  bool has_failing_neighbour = false;
  bool has_hanging_neighbour = false;
  std::optional<Diagnosis> diagnosis;
};

}  // namespace clprobe

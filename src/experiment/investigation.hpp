#pragma once

#include "experiment/trials.hpp"

namespace clprobe::experiment {

struct Investigated {
  Evidence evidence;
  const Output* rival = nullptr;         // among the trials: the result of the dissent
  std::optional<Build> second_opinion;   // that of the rival, or else a build that agrees
  std::set<std::size_t> open_arguments;  // which two correct runs need not share
};

// Makes the experiments that a launch calls for. `has_ended` is whether it did so in a program.
Investigated investigate(Trials& trials, bool has_ended);

}  // namespace clprobe::experiment

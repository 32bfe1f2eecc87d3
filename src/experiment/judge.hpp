#pragma once

#include "experiment/investigation.hpp"
#include "experiment/ruling.hpp"

namespace clprobe::experiment {

// One launch, with its experiments and the ruling on them.
class Judged {
 public:
  struct Circumstances {
    bool has_ended = false;  // in a program
    bool may_hang = false;   // so no GPU gets it
  };

  Judged(Replayer& replayer, Program& program, launch::Launch launch, Circumstances circumstances);

  Trials& trials() { return trials_; }
  const Investigated& investigated() const { return investigated_; }
  const Evidence& evidence() const { return investigated_.evidence; }
  const Ruling& ruling() const { return ruling_; }

  // Without an id.
  Result result() const;
  // On the output that the launch has brought from another machine.
  Result result_of_recording() const;

 private:
  Trials trials_;
  Investigated investigated_;
  Evidence at_home_;
  Ruling ruling_;
};

// As in "64x8 in groups of 8x8".
std::string sizes_of(const launch::Launch& launch);

}  // namespace clprobe::experiment

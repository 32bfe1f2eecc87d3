#pragma once

#include "experiment/evidence.hpp"

// From evidence to blame. It is pure, and reads no sentence. docs/watching.md explains the rules.
namespace clprobe::experiment {

struct Ruling {
  // In rising order of what a reader should hear of first.
  enum class Kind : std::uint8_t {
    passed,
    allowed,  // a difference that the specification may allow
    idle_race,
    other_is_wrong,
    not_judged,
    unexplained_deviation,
    unexplained_dissent,
    unexplained_end,  // a crash or a hang
    suspected_mistake,
    driver_is_wrong,
    mistake,
  };

  Kind kind = Kind::passed;
  Severity severity = Severity::note;
  Blame blame = Blame::unknown;
  const Sign* sign = nullptr;  // among the evidence

  bool is_failure() const { return kind != Kind::passed && kind != Kind::not_judged; }
};

Mistake mistake_of(Sign::Kind kind);

// Whether a faulty optimiser cannot be what shows it.
bool is_confirmed(const Sign& sign);

Ruling ruling(const Evidence& evidence);

// On a result that another machine has recorded, which is the evidence's deviation.
Ruling ruling_on_recording(const Evidence& evidence);

}  // namespace clprobe::experiment

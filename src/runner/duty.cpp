#include "runner/duty.hpp"

namespace clprobe {

Duty duty_of_first_run(const Probe& probe) {
  switch (probe.isolation) {
    case Isolation::ends_process:
      return Duty::fresh;
    case Isolation::damaging:
    case Isolation::invalid_call:
      return Duty::risky_probing;
    default:
      return Duty::probing;
  }
}

Duty duty_of_confirmation(const Probe& probe, const Attempt& failure) {
  if (failure.result.outcome != Outcome::odd) return Duty::fresh;
  if (probe.isolation == Isolation::invalid_call) return Duty::confirming_invalid_calls;
  return duty_of_first_run(probe) == Duty::probing ? Duty::confirming : Duty::fresh;
}

bool may_take_on(Duty worker, Duty task) {
  return worker == Duty::fresh || worker == task || task == Duty::risky_probing ||
         (task == Duty::probing && worker == Duty::confirming);
}

}  // namespace clprobe

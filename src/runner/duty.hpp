#pragma once

#include <cstddef>
#include <cstdint>

#include "probe/attempt.hpp"
#include "probe/probe.hpp"

namespace clprobe {

// What a task is, and what a worker has been used for. Starting a worker can take seconds, so each
// goes on for as long as nothing that it has done could be blamed on what it does next.
enum class Duty : std::uint8_t {
  fresh,  // a worker that has done nothing, or a task that needs one to itself
  probing,
  risky_probing,  // of probes that may damage the driver
  confirming,
  confirming_invalid_calls,
};
inline constexpr std::size_t duty_count = 5;

Duty duty_of_first_run(const Probe& probe);
Duty duty_of_confirmation(const Probe& probe, const Attempt& failure);

// Whether a worker may take the task on, or has to be replaced first.
bool may_take_on(Duty worker, Duty task);

}  // namespace clprobe

#pragma once

#include "experiment/trials.hpp"

// The variants that experiments are made of.
namespace clprobe::experiment {

// With the first pattern in all that a correct kernel does not read, except in its buffers.
Variant guarded(const Trials& trials, const Build& build);

Variant repeated(Variant variant);

// Whether it uses groups whose size is the driver's choice, and so may change with the build.
bool has_free_groups(const Trials& trials);
bool has_uniform_groups(const launch::Launch& launch);

// With guards: scattered, and then reversed. None if no other order is as valid.
std::vector<Variant> in_other_orders(const Trials& trials, const Build& build);

// The values that change in those, or in a second run. None if that could not be tried.
std::optional<Differences> moved_by_order(Trials& trials, const Build& build);

}  // namespace clprobe::experiment

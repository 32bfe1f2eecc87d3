#pragma once

#include "probe/fixture.hpp"

// What the driver says that each kernel of a program needs. Nothing is launched.
namespace clprobe::launch {

// One line for each kernel, as the probe's observation.
void observe_resources(Fixture& fixture, const Program& program);

// That each kernel fits into local memory, and can run in the largest groups of the device.
void check_limits(Fixture& fixture, const Program& program);

}  // namespace clprobe::launch

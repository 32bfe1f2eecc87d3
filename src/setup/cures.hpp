#pragma once

#include <optional>

#include "pool/worker.hpp"
#include "setup/inquiry.hpp"

// Changes to the environment that make a driver work. Names only choose what is tried in a worker,
// and what is offered has been seen to work. Both functions throw Interrupted.
namespace clprobe {

// Whether the driver has a device, and if not, what brings one up.
Results check_devices(const Inquiry& inquiry, const Driver& driver);

// For a device that fails the smoke test: the problem, if it lies with the driver's cache folder.
std::optional<Problem> unusable_cache(const Target& target);

}  // namespace clprobe

#pragma once

#include "model/report.hpp"
#include "pool/journal.hpp"
#include "probe/observation.hpp"
#include "setup/check.hpp"

// Findings about the machine, for what would otherwise seem a driver's fault.
namespace clprobe {

// Adds a note for each tight limit. Checks that may have failed because of one become blocked.
void check_limits(Results& setup);

// Adds the finding behind an obstacle, if it is a limit or a busy device, and is not there yet.
void report_obstacle(Results& setup, const Obstacle& obstacle, const DeviceReport& device);

// For a device that gives a context to only one process at a time.
Result unshareable_device(const DeviceReport& device);

// For what a journal says of an earlier run, which must not be nothing.
Result unfinished_run(const std::list<Journal::Entry>& entries);

// How a check names a device.
std::string subject_for(const DeviceReport& device);

}  // namespace clprobe

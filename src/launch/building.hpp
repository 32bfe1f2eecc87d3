#pragma once

#include <vector>

#include "launch/test_file.hpp"
#include "probe/fixture.hpp"

// From a file to a program on a device.
namespace clprobe::launch {

// A plain kernel gets only the user's options, as it would in the user's own program.
std::string options_for(const TestProgram& file, const Claims& claims);

// What the device must claim.
std::vector<Need> needs_of(const Requirements& required);

// The coarse-grained kind, which an argument with an offset needs.
bool has_shared_memory(const Claims& claims);

// What a driver has said of the program, as a report may hold it.
std::string without_traces_of_options(const TestProgram& file, std::string_view words);

// Builds it once for each worker. Skips the probe if the file is not for this platform or device.
Program program_of(Fixture& fixture, const TestProgram& file);

// That the program builds, or does not if the file says so.
void check_build(Fixture& fixture, const TestProgram& file);

}  // namespace clprobe::launch

#pragma once

#include "probe/rig.hpp"
#include "probe_file/test_file.hpp"

namespace clprobe::probe_file {

// Launches the test's kernel and checks its outputs. Skips a test that the device has no room for.
void run_test(Rig& rig, const Program& program, const Test& test);

}  // namespace clprobe::probe_file

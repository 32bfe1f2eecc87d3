#pragma once

#include "probe/fixture.hpp"
#include "probe_file/test_file.hpp"

namespace clprobe::probe_file {

// Launches the test's kernel and checks its outputs. Skips a test that the device has no room for.
void run_test(Fixture& fixture, const Program& program, const Test& test);

bool uses_images(const Test& test);

void run_kernel_test(Fixture& fixture, const KernelTest& test);

}  // namespace clprobe::probe_file

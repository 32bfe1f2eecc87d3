#pragma once

#include "launch/test_file.hpp"
#include "probe/fixture.hpp"

namespace clprobe::launch {

// Launches the test's kernel and checks its outputs. Skips a test that the device has no room for.
void run_test(Fixture& fixture, const Program& program, const Launch& test);

bool uses_images(const Launch& test);

void run_kernel_test(Fixture& fixture, const KernelTest& test);

}  // namespace clprobe::launch

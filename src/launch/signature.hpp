#pragma once

#include "launch/test_file.hpp"
#include "probe/fixture.hpp"

namespace clprobe::launch {

// Measures the facts "names" and "types": for each argument of the kernel its name, and the scalar
// or vector type that it is or points to, or else "".
void observe_signature(Fixture& fixture, TestProgram file, const std::string& kernel_name);

}  // namespace clprobe::launch

#pragma once

#include "launch/test_file.hpp"
#include "probe/fixture.hpp"

namespace clprobe::launch {

// Measures the facts "names", "spellings" and "types": for each argument of the kernel its name,
// that of the type which it is or points to, and the scalar or vector type behind that, or else "".
void observe_signature(Fixture& fixture, TestProgram file, const std::string& kernel_name);

}  // namespace clprobe::launch

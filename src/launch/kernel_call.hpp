#pragma once

#include "launch/test_file.hpp"
#include "probe/fixture.hpp"

// From a launch to the objects on a device.
namespace clprobe::launch {

struct KernelCall {
  Kernel kernel;
  Range range;
  std::vector<Argument> arguments;
  std::vector<Memory> memories;  // one for each argument, which is null if that has none
};

// `create` makes each buffer and image. Skips a launch that the device has no room for.
KernelCall prepare_call(Fixture& fixture, const Program& program, const Launch& test,
                        const std::function<Memory(const TestArgument&)>& create);

Memory create_image(Fixture& fixture, const TestArgument& argument, TestArgument::Access access,
                    std::string_view start);
Span read_image(Fixture& fixture, const TestArgument& argument, const Memory& image);

}  // namespace clprobe::launch

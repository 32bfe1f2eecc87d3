#pragma once

#include "launch/test_file.hpp"
#include "probe/fixture.hpp"

// From a launch to the objects on a device.
namespace clprobe::launch {

// A buffer or an image, which may lie within a larger buffer.
struct DeviceMemory {
  Memory memory;
  Memory whole = memory;
  std::size_t start = 0;
};

// Only shared virtual memory lets a kernel start anywhere in its memory, so it gets such a copy.
class SharedCopy {
 public:
  SharedCopy(Fixture& fixture, const DeviceMemory& original);
  ~SharedCopy();
  SharedCopy(const SharedCopy&) = delete;
  SharedCopy& operator=(const SharedCopy&) = delete;

  SharedPointer at(std::size_t offset) const;
  void copy_back() const;

 private:
  Fixture& fixture_;
  DeviceMemory original_;
  Host<char> bytes_;
  Host<char> shared_;
};

struct KernelCall {
  Kernel kernel;
  Range range;
  std::vector<Argument> arguments;
  std::vector<Memory> memories;  // one for each argument, which is null if that has none
  std::map<std::size_t, SharedCopy> copies;  // by argument

  // After the launch, and before `memories` are read.
  void finish() const;
};

// `create` makes each buffer and image. Skips a launch that the device has no room for.
KernelCall prepare_call(Fixture& fixture, const Program& program, const Launch& test,
                        const std::function<DeviceMemory(const TestArgument&)>& create);

Memory create_image(Fixture& fixture, const TestArgument& argument, TestArgument::Access access,
                    std::string_view start);
Span read_image(Fixture& fixture, const TestArgument& argument, const Memory& image);

void skip_above_claim(const Claims& claims, std::uint64_t amount, const char* property);

}  // namespace clprobe::launch

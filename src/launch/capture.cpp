#include "launch/capture.hpp"

#include <chrono>

#include "launch/kernel_call.hpp"
#include "launch/values.hpp"
#include "os/files.hpp"
#include "text/format.hpp"

namespace clprobe::launch {
namespace {

// A multiple of any alignment that a device asks of a sub-buffer.
constexpr std::size_t band_size = std::size_t{32} << 10U;

Named flags_for(TestArgument::Access access) {
  if (access == TestArgument::Access::read_only) return NAMED(CL_MEM_READ_ONLY);
  return access == TestArgument::Access::write_only ? NAMED(CL_MEM_WRITE_ONLY)
                                                    : NAMED(CL_MEM_READ_WRITE);
}

class Capture {
 public:
  Capture(Fixture& fixture, const KernelTest& test) : fixture_(fixture), test_(test) {}

  void run(const Program& program) {
    const auto call = prepare_call(fixture_, program, test_.launch,
                                   [&](const TestArgument& argument) { return create(argument); });
    const auto start = std::chrono::steady_clock::now();
    fixture_.expect_success(fixture_.try_run(call.kernel, call.range, call.arguments),
                            "the launch");
    const std::uint64_t microseconds =
        (std::chrono::steady_clock::now() - start) / std::chrono::microseconds(1);
    call.finish();
    for (const auto& argument : test_.launch.arguments) {
      if (!argument.has_own_memory() || test_.folder.empty()) continue;
      if (argument.kind == TestArgument::Kind::image) {
        save(argument, read_image(fixture_, argument, call.memories[argument.index]).bytes());
      } else {
        read_buffer(argument);
      }
    }
    if (test_.folder.empty()) return;
    fixture_.fact("overruns", overruns_);
    fixture_.fact("microseconds", microseconds);
  }

 private:
  Host<char> host_bytes(std::size_t size, std::string_view start) {
    return Host<char>(fixture_.declare_array("bytes", element_type<cl_uchar>(), size, start));
  }

  std::string band_of(const TestArgument& argument) {
    const auto& pattern = test_.patterns.bands;
    if (!pattern) return "";
    if (fixture_.claims().allows("CL_DEVICE_MAX_MEM_ALLOC_SIZE", argument.size() + 2 * band_size) &&
        fixture_.claims().allows(
            "CL_DEVICE_GLOBAL_MEM_SIZE",
            test_.launch.global_bytes() + 2 * band_size * test_.launch.arguments.size()))
      return std::string(band_size, static_cast<char>(*pattern));
    fixture_.fact("lacks_bands", true);
    return "";
  }

  DeviceMemory create(const TestArgument& argument) {
    const auto& start = starts_[argument.index] =
        starting_bytes(argument, test_.patterns.unwritten);
    if (argument.kind == TestArgument::Kind::image)
      return {create_image(fixture_, argument, argument.access, start)};
    const auto band = band_of(argument);
    const auto size = start.size() + 2 * band.size();
    const auto& whole = wholes_[argument.index] = fixture_.create(
        cl::CreateBuffer, fixture_.context(), flags_for(argument.access), size, nullptr);
    // With CL_MEM_COPY_HOST_PTR, NVIDIA would give the device only the sub-buffer, and no bands.
    fixture_.call(cl::EnqueueWriteBuffer, fixture_.queue(), whole, NAMED(CL_TRUE), 0, size,
                  host_bytes(size, band + start + band), 0, nullptr, nullptr);
    if (band.empty()) return {whole};
    const auto part = fixture_.create(
        cl::CreateSubBuffer, whole, 0, NAMED(CL_BUFFER_CREATE_TYPE_REGION),
        fixture_.record<cl_buffer_region>({MEMBER(cl_buffer_region, origin, band.size()),
                                           MEMBER(cl_buffer_region, size, start.size())}));
    return {part, whole, band.size()};
  }

  void read_buffer(const TestArgument& argument) {
    const auto size = argument.size();
    const auto band = band_of(argument);
    const auto whole = host_bytes(size + 2 * band.size(), {});
    fixture_.call(cl::EnqueueReadBuffer, fixture_.queue(), wholes_.at(argument.index),
                  NAMED(CL_TRUE), 0, whole.size_in_bytes(), whole, 0, nullptr, nullptr);
    const auto before = whole.bytes().substr(0, band.size());
    const auto after = whole.bytes().substr(band.size() + size);
    if (before != band || after != band) {
      overruns_.push_back({argument.index,
                           before == band ? 0 : band.size() - before.find_first_not_of(band[0]),
                           after.find_last_not_of(band[0]) + 1});
    }
    save(argument, whole.bytes().substr(band.size(), size));
  }

  void save(const TestArgument& argument, std::string_view bytes) const {
    if (bytes != starts_.at(argument.index))
      os::write_file(text::format("{}/{}", test_.folder, argument.index), bytes);
  }

  Fixture& fixture_;
  const KernelTest& test_;
  std::map<std::size_t, std::string> starts_;
  std::map<std::size_t, Memory> wholes_;  // the buffers with their bands
  Values overruns_;
};

}  // namespace

void capture(Fixture& fixture, const Program& program, const KernelTest& test) {
  Capture(fixture, test).run(program);
}

}  // namespace clprobe::launch

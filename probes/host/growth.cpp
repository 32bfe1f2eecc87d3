// Memory and descriptors that a driver keeps after their object is released.
#include <algorithm>
#include <utility>

#include "host.hpp"
#include "os/host_state.hpp"

namespace clprobe::probes::host {
namespace {

struct Cycle {
  const char* name;
  const char* words;
  std::size_t times;  // in a round
  void (*run)(Fixture&, const Kernel&);
  bool is_deep = false;
};

// Pools and caches fill up and then stay, so only growth in every one of many rounds counts.
void check_growth(Fixture& test, const Cycle& cycle) {
  constexpr int rounds = 8;
  constexpr std::int64_t least_leak = 128 << 10U;  // in a round
  const auto kernel = test.kernel();
  steps::check_scaling(test, test.queue(), kernel);
  auto bytes = std::numeric_limits<std::int64_t>::max();
  auto files = bytes;
  // A round starts from the last one's reading, so that what a driver frees late still counts.
  auto resident = os::resident_bytes();
  auto descriptors = os::open_descriptor_count();
  for (int round = 0; round < rounds && (bytes >= least_leak || files > 0); ++round) {
    for (std::size_t i = 0; i < cycle.times; ++i)
      test.in_case(cycle.words, [&] { cycle.run(test, kernel); });
    const auto bytes_before = std::exchange(resident, os::resident_bytes());
    const auto files_before = std::exchange(descriptors, os::open_descriptor_count());
    bytes = std::min(bytes, static_cast<std::int64_t>(resident - bytes_before));
    files = std::min(files, static_cast<std::int64_t>(descriptors - files_before));
  }
  const auto kept = files > 0
                        ? text::format("{:.2g} descriptors", 1.0 * files / cycle.times)
                        : text::format("{:.0f} bytes", static_cast<double>(bytes) / cycle.times);
  test.expect_that(bytes < least_leak && files <= 0,
                   {text::format("{} leaves {} behind each time", cycle.words, kept),
                    "no lasting growth", kept});
}

void cycle_buffer(Fixture& test, const Kernel& /*kernel*/) {
  const auto buffer = test.buffer(std::vector<cl_uint>(1U << 14U, 1));
  const auto mapped =
      test.obtain<cl_uint>(1, cl::EnqueueMapBuffer, test.queue(), buffer, steps::blocking,
                           NAMED(CL_MAP_READ), 0, 4, 0, nullptr, nullptr);
  test.call(cl::EnqueueUnmapMemObject, test.queue(), buffer, mapped, 0, nullptr, nullptr);
}

void cycle_context(Fixture& test, const Kernel& /*kernel*/) {
  test.create(cl::CreateCommandQueue, test.new_context(), test.device(), 0);
}

constexpr std::array cycles{
    Cycle{"buffers", "a buffer that is mapped and released", 32, cycle_buffer},
    Cycle{"launches", "a launch with an event", 500,
          [](Fixture& test, const Kernel& kernel) {
            steps::check_scaling(test, test.queue(), kernel);
          }},
    Cycle{"kernels", "a kernel object that is released", 500,
          [](Fixture& test, const Kernel& /*kernel*/) { test.kernel(); }},
    Cycle{"queues", "a queue that is used and released", 50,
          [](Fixture& test, const Kernel& kernel) {
            steps::check_scaling(test, steps::new_queue(test), kernel);
          }},
    Cycle{"programs", "a program that is built and released", 4,
          [](Fixture& test, const Kernel& /*kernel*/) { use_the_compiler(test); }, true},
    Cycle{"contexts", "a context that is released", 2, cycle_context, true},
};

}  // namespace

void add_growth(Catalog& catalog) {
  for (const auto& cycle : cycles) {
    add(catalog,
        {.id = std::string("growth.") + cycle.name,
         .summary = text::format("{} leaves no memory and no descriptor behind", cycle.words),
         .advice = "Keep such objects and use them again, or restart the process now and then.",
         .deep = cycle.is_deep},
        [&cycle](Fixture& test) { check_growth(test, cycle); });
  }
}

}  // namespace clprobe::probes::host

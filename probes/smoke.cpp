// The least that any program needs. Each step blocks the next, and the last blocks all other areas.
#include "kernels/smoke.hpp"

#include "battery.hpp"
#include "probe/kit.hpp"

namespace clprobe::probes {
namespace {

constexpr std::size_t items = 16;
constexpr cl_uint factor = 3;

// A device that admits to being unavailable may refuse everything.
void allow_for_honest_absence(Fixture& test, const char* property) {
  const auto* claim = test.claims().find(property);
  if (claim != nullptr && *claim == Value(false)) test.judge_as(Severity::hazard);
}

void create_context(Fixture& test) {
  allow_for_honest_absence(test, "CL_DEVICE_AVAILABLE");
  // The shared one, since a context can take seconds to make.
  test.expect_at_least(
      test.query<cl_uint>(cl::GetContextInfo, test.context(), NAMED(CL_CONTEXT_REFERENCE_COUNT)), 1,
      "the new context's reference count");
}

void create_queue(Fixture& test) {
  allow_for_honest_absence(test, "CL_DEVICE_AVAILABLE");
  const auto created = test.try_create(cl::CreateCommandQueue, test.context(), test.device(), 0);
  test.expect_success(created.status, "creating a queue");
}

void copy_both_ways(Fixture& test) {
  const auto values = scattered<cl_uint>(items);
  const auto source = test.host(values);
  const auto buffer = test.output<cl_uint>(items);
  test.call(cl::EnqueueWriteBuffer, test.queue(), buffer, NAMED(CL_TRUE), 0, source.size_in_bytes(),
            source, 0, nullptr, nullptr);
  test.expect_equal(test.read(buffer), values, "what was written");
}

void build(Fixture& test) {
  allow_for_honest_absence(test, "CL_DEVICE_COMPILER_AVAILABLE");
  const auto kernel = test.kernel();
  test.expect_all(test.query<cl_uint>(cl::GetKernelInfo, kernel, NAMED(CL_KERNEL_NUM_ARGS)), 3,
                  "the number of the kernel's arguments");
}

void launch(Fixture& test) {
  const auto status =
      test.try_run(test.kernel(), {.global = items},
                   {test.buffer(ramp<cl_uint>(items)), test.output<cl_uint>(items), factor});
  test.expect_success(status, "the launch");
}

void compute(Fixture& test) {
  const auto out = test.output<cl_uint>(items);
  test.run(test.kernel(), {.global = items}, {test.buffer(ramp<cl_uint>(items, 100)), out, factor});
  test.expect_equal(test.read(out), ramp<cl_uint>(items, 100 * factor + 1, factor),
                    "in[i] * 3 + 1");
}

}  // namespace

void add_smoke(Catalog& catalog) {
  const KernelSpec scale{kernels::smoke::basics, "scale"};
  catalog.add({.id = "smoke.context",
               .summary = "a context can be created",
               .spec = spec::api("clCreateContext"),
               .advice = "Choose another device, or check that this one is switched on and free."},
              create_context);
  catalog.add({.id = "smoke.queue",
               .summary = "a command queue can be created",
               .spec = spec::api("clCreateCommandQueue"),
               .advice = "Choose another device, or check that this one is switched on and free.",
               .after = {"smoke.context"}},
              create_queue);
  catalog.add({.id = "smoke.buffer",
               .summary = "data can be written to a buffer and read back",
               .spec = spec::api("clEnqueueReadBuffer"),
               .advice = "Choose another device or driver.",
               .after = {"smoke.queue"}},
              copy_both_ways);
  catalog.add(
      {.id = "smoke.build",
       .summary = "a trivial kernel builds",
       .spec = spec::api("clBuildProgram"),
       .advice = "Reinstall or update the driver: its compiler does not work on this machine.",
       .after = {"smoke.buffer"},
       .kernel = scale},
      build);
  catalog.add({.id = "smoke.launch",
               .summary = "a trivial kernel can be launched, and finishes",
               .spec = spec::api("clEnqueueNDRangeKernel"),
               .advice = "Reinstall or update the driver.",
               .after = {"smoke.build"},
               .kernel = scale},
              launch);
  catalog.add({.id = std::string(smoke_test_id),
               .summary = "a trivial kernel's results come back right",
               .spec = spec::api("clEnqueueNDRangeKernel"),
               .advice = "Do not trust this device's results. Reinstall or update the driver.",
               .after = {"smoke.launch"},
               .kernel = scale},
              compute);
  catalog.add(
      {.id = "smoke.new-kernel",
       .summary = "a trivial kernel that no cache holds gives the right results",
       .spec = spec::api("clBuildProgram"),
       .advice = "Reinstall or update the driver: its compiler does not work on this machine.",
       .after = {std::string(smoke_test_id)},
       .kernel = {.source = Source::joined("the smoke test anew", {scale.source}),
                  .name = scale.name,
                  .caching = Caching::defeated},
       .deep = true},
      compute);
  catalog.add({.id = "smoke.clean-exit",
               .summary = "a program that has run a kernel can release everything and exit",
               .spec = spec::api("clReleaseContext"),
               .advice = "Save your results before exiting, and leave with _Exit().",
               .severity = Severity::hazard,
               .after = {std::string(smoke_test_id)},
               .kernel = scale,
               .isolation = Isolation::ends_process},
              compute);
}

}  // namespace clprobe::probes

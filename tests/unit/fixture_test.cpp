// Probes that are run on PoCL, in real workers.
#include <atomic>
#include <thread>

#include "battery.hpp"
#include "catch.hpp"
#include "opencl/enumeration.hpp"
#include "probe/kit.hpp"
#include "real_device.hpp"
#include "runner/discovery.hpp"
#include "runner/verdict.hpp"

using namespace clprobe;

namespace {

void add_to_ids(Fixture& test, const Program& program, cl_uint term, cl_uint expected_term) {
  const auto out = test.output<cl_uint>(4);
  test.run(test.kernel(program, "add"), {.global = 4}, {out, term});
  test.expect_equal(test.read(out), ramp<cl_uint>(4, expected_term), "the sum");
}

void in_four_threads(Fixture& test, std::size_t wrong_thread) {
  std::atomic<int> arrived = 0;
  test.in_threads(4, [&](Fixture& own, std::size_t index) {
    for (++arrived; arrived < 4;) std::this_thread::yield();
    const auto term = static_cast<cl_uint>(index);
    for (int round = 0; round < 20; ++round) {
      own.in_case(text::format("thread {}", index),
                  [&] { add_to_ids(own, own.program(), term, index == wrong_thread ? 99 : term); });
    }
  });
}

void on_both_devices(Fixture& test) {
  const auto devices = all_devices(test, Element<cl_platform_id>{test.platform()});
  const auto both =
      test.create(cl::CreateContext, nullptr, devices.size(), devices, nullptr, nullptr);
  Buffer<cl_uint> passed_on;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    test.on_device(Device(devices.slice(i, 1), 0, 1), both, [&](Fixture& own) {
      own.fact(text::format("device{}", i), own.claims().text("CL_DEVICE_NAME"));
      add_to_ids(own, own.program(), 5, 5);
      if (i == 0) passed_on = own.buffer<cl_uint>({7});
      own.expect_all(own.read(passed_on), 7, "a buffer of the first device");
    });
  }
}

// Each buffer holds a reference to its context.
void count_references(Fixture& test) {
  test.queue();
  const auto count =
      test.query<cl_uint>(cl::GetContextInfo, test.context(), NAMED(CL_CONTEXT_REFERENCE_COUNT));
  test.fact("references", count[0]);
  test.expect_all(test.read(test.buffer<cl_uint>({1})), 1, "a buffer");
}

}  // namespace

Catalog fixture_probes() {
  Catalog catalog;
  probes::add_smoke(catalog);
  const KernelSpec add{Source::verbatim("add",
                                        "kernel void add(global uint* out, uint term) { "
                                        "out[get_global_id(0)] = get_global_id(0) + term; }"),
                       "add"};
  catalog.add({.id = "threads.right", .kernel = add},
              [](Fixture& test) { in_four_threads(test, 4); });
  catalog.add({.id = "threads.wrong", .kernel = add},
              [](Fixture& test) { in_four_threads(test, 2); });
  catalog.add({.id = "devices.both", .kernel = add}, on_both_devices);
  catalog.add({.id = "memory.references"}, count_references);
  catalog.add({.id = "memory.large-failure"}, [](Fixture& test) {
    test.expect_all(test.poisoned<cl_uchar>(70'000'000).slice(0, 1), 0, "poison");
  });
  return catalog;
}

Target pocl_target() {
  const WorkerSetup setup{.libraries = {"libpocl.so.2"},
                          .environment = {{"POCL_DEVICES", "pthread basic"}}};
  // PoCL lists its basic device first, which hangs if threads share a queue.
  return {setup, {{0, 1, discover(setup, false).found.platforms.at(0).devices.at(1).info}}};
}

TEST_CASE("a probe can use several threads at once, and a failure in one is the probe's") {
  ProcessWorker worker(pocl_target());
  const auto right = result_of(worker.run({"threads.right"}));
  INFO(right.summary << right.reason << right.log);
  CHECK(right.outcome == Outcome::ok);
  CHECK(worker.run({"threads.wrong"}).failure.value().complaint.summary ==
        "thread 2: the sum [0]: expected 99, got 2 (4 of 4 wrong)");
}

TEST_CASE("a probe can use two devices in one context") {
  const auto seen = ProcessWorker(pocl_target()).run({"devices.both"});
  CHECK(seen.passed());
  CHECK(to_text(seen.facts.at("device0")) != to_text(seen.facts.at("device1")));
}

TEST_CASE("a probe leaves no object to the next, and a worker ends before failures fill it") {
  ProcessWorker worker(pocl_target());
  const auto references = [&] {
    return to_text(worker.run({"memory.references"}).facts.at("references"));
  };
  const auto at_first = references();
  CHECK(references() == at_first);
  CHECK(worker.history().size() == 2);
  CHECK(worker.run({"memory.large-failure"}).failure.has_value());
  CHECK(worker.history().empty());
}

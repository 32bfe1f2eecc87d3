#include "pool/pool.hpp"

#include <future>
#include <map>
#include <thread>

#include "catch.hpp"
#include "launch/parser.hpp"
#include "pool/machine_limits.hpp"
#include "real_device.hpp"

using namespace clprobe;

namespace {

// Multiplies 6 by 7, with this statement.
Job job_with(const std::string& id, const std::string& statement) {
  const auto file = std::make_shared<const launch::TestFile>(launch::parse_kernel_file(
      "/*!\n[config]\n[test]\nkernel_name: k\narg_out: 0 buffer int[1] 42\narg_in: 1 int 6\n!*/\n"
      "kernel void k(global int* out, int x) { " +
      statement + " }"));
  return {id, launch::KernelTest{.program = file, .launch = file->tests.at(0)}};
}

}  // namespace

TEST_CASE("a job with a program that no catalogue holds can be submitted while others run") {
  const auto target = pocl_target();
  Pool pool([&](std::size_t) { return std::make_unique<ProcessWorker>(target); });
  std::map<std::string, Observation> seen;
  std::promise<void> is_running;
  int other_jobs = 0;
  // One built-in job follows the other, until the new ones have ended.
  Task other{.job = {"smoke.read-back"}};
  other.on_end = [&](const Completion& completion) {
    seen["other"] = completion.seen;
    if (++other_jobs == 1) is_running.set_value();
    if (seen.size() < 5) pool.submit(other);
  };
  pool.submit(other);
  std::thread submitter([&] {
    is_running.get_future().wait();
    for (const auto& job : {job_with("right", "*out = x * 7;"), job_with("wrong", "*out = x * 8;"),
                            job_with("broken", "*out = y;"),
                            job_with("wild", "*(volatile global int*)(size_t)x = 1;")}) {
      pool.submit({.job = job,
                   .on_end = [&, id = job.id](const Completion& ended) { seen[id] = ended.seen; }});
    }
  });
  pool.run({.workers = 2});
  submitter.join();

  CHECK(seen.at("other").passed());
  CHECK(seen.at("right").passed());
  CHECK(seen.at("wrong").failure.value().complaint.observed == "48");
  CHECK(seen.at("broken").failure.value().status == CL_BUILD_PROGRAM_FAILURE);
  CHECK(seen.at("wild").failure.value().signal == "SIGSEGV");
}

TEST_CASE("a worker that ends before it loads the driver is no failure of the driver's") {
  auto target = pocl_target();
  // The dynamic linker then exits in place of starting the program.
  target.setup.environment.push_back({"LD_TRACE_LOADED_OBJECTS", "1"});
  const auto seen = ProcessWorker(target).run({"smoke.context"});
  CHECK_FALSE(seen.failure);
  CHECK(seen.obstacle.value().kind == Obstacle::Kind::no_worker);
}

TEST_CASE("a worker keeps to its program, and else takes the highest priority that it suits") {
  std::vector<Slot> slots{
      {.has_worker = true, .wear = Wear::ordinary, .ids = {"a"}, .programs = {7}}};
  TaskQueue queue{{.job = {"fresh"}, .needs = {Wear::none}},
                  {.job = {"not after a"}, .needs = {.avoids = {"a"}}},
                  {.job = {"alone"}, .needs = {.exclusive = true}},
                  {.job = {"high"}},
                  {.job = {"low"}},
                  {.job = {"built"}, .program = 7}};
  text::Strings order;
  while (const auto placement = next_placement(queue, slots)) {
    order.push_back(placement->task->job.id);
    queue.erase(placement->task);
  }
  CHECK(order == text::Strings{"built", "high", "low", "fresh", "not after a", "alone"});
}

TEST_CASE("a limit explains only what it can cause") {
  using enum os::Resource;
  const Observation segfault{Failure{.kind = Failure::Kind::crash, .signal = "SIGSEGV"}};
  const Observation killed{Failure{.kind = Failure::Kind::killed, .signal = "SIGKILL"}};
  const Observation wrong{Failure{.kind = Failure::Kind::wrong_result}};
  const Observation refused{
      Failure{.kind = Failure::Kind::refusal, .status = CL_OUT_OF_HOST_MEMORY}};
  const auto explained_by = [&](os::Resource resource, std::uint64_t amount) {
    std::string marks;
    for (const auto& seen : {Observation(), wrong, segfault, killed, refused})
      marks += limit_behind(seen, {{resource, amount}}) ? 'x' : '.';
    return marks;
  };
  constexpr auto ample = std::uint64_t{1} << 40U;
  CHECK(explained_by(address_space, 1000) == "..xxx");
  CHECK(explained_by(address_space, ample) == "....x");
  CHECK(explained_by(stack, 1000) == "..x..");
  CHECK(explained_by(stack, 8 << 20) == ".....");
  CHECK(explained_by(processes, 20) == "..xxx");
  CHECK(explained_by(cpu_time, 60) == "...x.");
  CHECK(explained_by(container_memory, ample) == "...x.");
}

TEST_CASE("no more tasks run than there are cores, but for one that sleeps") {
  const std::vector<Slot> slots{
      {.has_worker = true, .wear = Wear::ordinary, .task = Task()}, {}, {.is_for_sleepers = true}};
  TaskQueue queue{{.job = {"busy"}}, {.job = {"asleep"}, .sleeps = true}};
  const auto next_with = [&](std::size_t cores) {
    const auto placement = next_placement(queue, slots, {cores}).value();
    return std::pair(placement.task->job.id, placement.slot);
  };
  CHECK(next_with(1) == std::pair<std::string, std::size_t>("asleep", 2));
  CHECK(next_with(2) == std::pair<std::string, std::size_t>("busy", 1));
}

TEST_CASE("a fresh worker takes an empty slot, or else that of the most worn worker") {
  std::vector<Slot> slots{
      {.has_worker = true, .wear = Wear::light}, {.has_worker = true, .wear = Wear::damaged}, {}};
  TaskQueue queue{{.needs = {Wear::none}}};
  CHECK(next_placement(queue, slots).value().slot == 2);
  slots.pop_back();
  CHECK(next_placement(queue, slots).value().slot == 1);
}

TEST_CASE("a spare that is starting is awaited by only one task that will spend it") {
  const std::vector<Slot> slots{{.has_worker = true, .task = Task()}, {}};
  const auto starts_one = [&](std::size_t tasks) {
    TaskQueue queue(tasks, {.needs = {Wear::none, Wear::spent}});
    return next_placement(queue, slots, {}, {.start = {3, 1}}).has_value();
  };
  CHECK_FALSE(starts_one(1));
  CHECK(starts_one(2));
}

TEST_CASE("a further worker starts only for more work than its start costs") {
  const std::vector<Slot> slots{{.has_worker = true, .wear = Wear::ordinary, .task = Task()}, {}};
  const Pace pace{.start = {3, 1}, .task = {{Wear::ordinary, {1, 1}}}};
  const auto starts_one = [&](TaskQueue queue) {
    return next_placement(queue, slots, {}, pace).has_value();
  };
  CHECK_FALSE(starts_one(TaskQueue(2)));
  CHECK(starts_one(TaskQueue(4)));
  CHECK(starts_one({{.needs = {Wear::none}}}));
}

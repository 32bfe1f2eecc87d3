// The device's timers against the host's clock, and what waiting costs the host.
// A busy machine only widens the bounds here, so it cannot make a sound driver fail.
#include <algorithm>
#include <chrono>
#include <ctime>
#include <thread>

#include "events.hpp"
#include "kernels/events.hpp"

namespace clprobe::probes::events {
namespace {

using Time = Host<cl_ulong>;

constexpr Named profiling = NAMED(CL_QUEUE_PROFILING_ENABLE);
constexpr Named started = NAMED(CL_PROFILING_COMMAND_START);
constexpr Named ended = NAMED(CL_PROFILING_COMMAND_END);
constexpr int pause_milliseconds = 100;
constexpr cl_uint wait_milliseconds = 250;

// A value that the reproducer's helper of this name works out anew.
template <class T>
Host<T> measured(Fixture& test, const char* helper, const std::vector<Operand>& arguments,
                 const char* stem, T value) {
  const auto variable = test.single<T>(stem);
  std::memcpy(variable.address(), &value, sizeof value);
  test.note_helper(helper, arguments, variable);
  return variable;
}

Time host_time(Fixture& test) {
  const std::chrono::nanoseconds now = std::chrono::steady_clock::now().time_since_epoch();
  return measured<cl_ulong>(test, "host_nanoseconds", {}, "host_time", now.count());
}

Time cpu_time_since(Fixture& test, const Operand& start) {
  const auto now = static_cast<cl_ulong>(1000.0 * std::clock() / CLOCKS_PER_SEC);
  return measured(test, "cpu_milliseconds_since", {start}, "cpu_time", now - start.as<cl_ulong>());
}

Time stamp(Fixture& test, const Event& event, Named which) {
  return test.query<cl_ulong>(cl::GetEventProfilingInfo, event, which);
}

void expect_rising_stamps(Fixture& test, const Event& event) {
  std::vector stages{NAMED(CL_PROFILING_COMMAND_QUEUED), NAMED(CL_PROFILING_COMMAND_SUBMIT),
                     started, ended};
  if (test.claims().api_version() >= version(2, 0)) {
    stages.push_back(NAMED(CL_PROFILING_COMMAND_COMPLETE));
  }
  auto earlier = stamp(test, event, stages.front());
  for (std::size_t i = 1; i < stages.size(); ++i) {
    const auto later = stamp(test, event, stages[i]);
    test.phrase_next(text::format("{} is before {}", stages[i].name, stages[i - 1].name));
    test.expect_not_after(earlier.element(), later.element(), stages[i].name);
    earlier = later;
  }
}

void stamp_kernel(Fixture& test) {
  Bench bench(test, profiling);
  const auto launched = bench.launch();
  bench.expect_launches(1);
  expect_rising_stamps(test, launched);
}

void stamp_transfer(Fixture& test) {
  Bench bench(test, profiling);
  const auto launched = bench.launch();
  const auto to = test.poisoned<cl_uint>(steps::words);
  const auto read = test.handle<cl_event>();
  test.call(cl::EnqueueReadBuffer, bench.queue(), bench.buffer(), steps::blocking, 0,
            steps::word_bytes, to, 0, nullptr, read);
  bench.expect_launches(1);
  expect_rising_stamps(test, read);
  test.phrase_next("a read ends before the kernel that it follows starts");
  test.expect_not_after(stamp(test, launched, started).element(),
                        stamp(test, read, ended).element(), "a kernel and the read after it");
}

void stamp_neighbours(Fixture& test) {
  Bench bench(test, profiling);
  const auto first = bench.launch();
  const auto second = bench.launch();
  bench.expect_launches(2);
  test.phrase_next("in an in-order queue, a kernel starts before the one before it ends");
  test.expect_not_after(stamp(test, first, ended).element(), stamp(test, second, started).element(),
                        "one kernel's end and the next one's start");
}

// Takes two readings of a driver's clock, a pause apart, each between two of the host's.
void expect_true_rate(Fixture& test, const std::function<Time()>& reading, const char* what) {
  if (test.claims().number("CL_DEVICE_PROFILING_TIMER_RESOLUTION") > 5'000'000) {
    Fixture::skip("the device's timer is too coarse");
  }
  const auto before_first = host_time(test);
  const auto first = reading();
  const auto after_first = host_time(test);
  nap(test, pause_milliseconds);
  const auto before_second = host_time(test);
  const auto second = reading();
  const auto after_second = host_time(test);

  const auto span = static_cast<double>(static_cast<cl_long>(second[0] - first[0]));
  const auto nearest = std::clamp(span, static_cast<double>(before_second[0] - after_first[0]),
                                  static_cast<double>(after_second[0] - before_first[0]));
  const auto percent =
      measured(test, "percent_of_host_time",
               {first.element(), second.element(), before_first.element(), after_first.element(),
                before_second.element(), after_second.element()},
               "percent", 100 * span / nearest);
  test.phrase_next(span == 0 ? text::format("{} stands still", what)
                             : text::format("{} runs at {:.2g} times the speed of the host's clock",
                                            what, percent[0] / 100));
  test.expect_between(percent, 80, 125, "its speed, in percent of the host's");
}

void time_events(Fixture& test) {
  Bench bench(test, profiling);
  const auto reading = [&] {
    const auto launched = bench.launch();
    bench.finish();
    return stamp(test, launched, ended);
  };
  reading();  // may compile
  expect_true_rate(test, reading, "the profiling timer");
}

void time_device(Fixture& test) {
  // Only a platform that has these timers gives them a resolution.
  if (test.query<cl_ulong>(cl::GetPlatformInfo, test.platform(),
                           NAMED(CL_PLATFORM_HOST_TIMER_RESOLUTION))[0] == 0) {
    Fixture::skip("the platform does not claim a host timer");
  }
  for (const bool of_device : {true, false}) {
    const auto reading = [&] {
      const std::array times{test.single<cl_ulong>("on_host"), test.single<cl_ulong>("on_device")};
      test.call(cl::GetDeviceAndHostTimer, test.device(), times[1], times[0]);
      return times.at(of_device ? 1 : 0);
    };
    expect_true_rate(test, reading, of_device ? "the device timer" : "the driver's host timer");
  }
}

// std::clock() counts idle time too on Windows, and so does a process with a busy thread.
void require_idle_clock() {
  const auto before = std::clock();
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  if (std::clock() - before > CLOCKS_PER_SEC / 50) {
    Fixture::skip("this process's CPU time rises even while it sleeps");
  }
}

void expect_idle_wait(Fixture& test, const Event& event) {
  const auto before = cpu_time_since(test, 0);
  test.call(cl::WaitForEvents, 1, event);
  const auto spent = cpu_time_since(test, before.element());
  expect_complete(test, event, "the command that was waited for");
  test.phrase_next("clWaitForEvents keeps a core busy while it waits");
  test.expect_between(spent, 0, wait_milliseconds / 10, "milliseconds of CPU time spent waiting");
}

void CL_CALLBACK sleeping_kernel(void* milliseconds) {
  std::this_thread::sleep_for(std::chrono::milliseconds(*static_cast<cl_uint*>(milliseconds)));
}

void wait_for_sleeper(Fixture& test) {
  const auto sleep = [&](cl_uint milliseconds) {
    const auto event = test.handle<cl_event>();
    test.call(cl::EnqueueNativeKernel, test.queue(),
              Callback<decltype(&sleeping_kernel)>{sleeping_kernel, "sleeping_kernel"},
              test.host<cl_uint>({milliseconds}), sizeof(cl_uint), 0, nullptr, nullptr, 0, nullptr,
              event);
    return event;
  };
  // Starting the driver's threads is no part of waiting.
  test.call(cl::WaitForEvents, 1, sleep(pause_milliseconds));
  require_idle_clock();
  expect_idle_wait(test, sleep(wait_milliseconds));
}

void wait_for_device(Fixture& test) {
  const auto kernel = test.kernel();
  const auto state = test.buffer<cl_uint>({1});
  const auto spin = [&](cl_uint turns) { test.run(kernel, {.global = 1}, {state, turns}); };
  spin(1);
  // Launches of 20 ms or more, as many as fill the wait.
  cl_uint turns = 1U << 14U;
  std::chrono::steady_clock::duration took{};
  while (took < std::chrono::milliseconds(20)) {
    if (turns >= 1U << 28U) Fixture::skip("no kernel runs for long enough");
    const auto start = std::chrono::steady_clock::now();
    spin(turns *= 2);
    took = std::chrono::steady_clock::now() - start;
  }
  require_idle_clock();
  Event last;
  for (auto left = std::chrono::milliseconds(wait_milliseconds) / took; left >= 0; --left) {
    last = test.handle<cl_event>();
    test.call(cl::EnqueueNDRangeKernel, test.queue(), kernel, 1, nullptr, test.sizes({1}), nullptr,
              0, nullptr, last);
  }
  expect_idle_wait(test, last);
}

}  // namespace

void add_timing(Catalog& catalog) {
  const auto row = [&](const char* id, const char* summary, const text::Strings& after,
                       void (*body)(Fixture&), Isolation isolation = Isolation::none) {
    add(catalog,
        {.id = id,
         .summary = summary,
         .spec = spec::api("clGetEventProfilingInfo"),
         .advice = "Time commands with the host's clock, around clFinish.",
         .needs = {needs::property("CL_DEVICE_QUEUE_PROPERTIES", profiling.name)},
         .after = after,
         .isolation = isolation},
        body);
  };
  const text::Strings ticking{"events.profiling.rate"};
  row("profiling.rate", "profiling times are in nanoseconds", {}, time_events,
      Isolation::exclusive);
  row("profiling.kernel", "a kernel is queued, submitted, started and ended in that order", ticking,
      stamp_kernel);
  row("profiling.transfer", "a read has rising times on the same timer as kernels", ticking,
      stamp_transfer);
  row("profiling.sequence", "the times of kernels in one queue do not overlap", ticking,
      stamp_neighbours);
  add(catalog,
      {.id = "device-timer",
       .summary = "clGetDeviceAndHostTimer counts nanoseconds on both sides",
       .spec = spec::api("clGetDeviceAndHostTimer"),
       .advice = "Use the host's own clock.",
       .needs = {needs::opencl(2, 1)},
       .isolation = Isolation::exclusive},
      time_device);

  ProbeInfo idle{
      .id = "idle-wait.native-kernel",
      .summary = "waiting for a host function that sleeps leaves the CPU idle",
      .spec = spec::api("clWaitForEvents"),
      .advice = "To free the core, flush, and poll the event's status between short sleeps.",
      .severity = Severity::note,
      .needs = {needs::property("CL_DEVICE_EXECUTION_CAPABILITIES", "CL_EXEC_NATIVE_KERNEL")},
      .after = {"events.status.wait", "events.native-kernel"},
      .isolation = Isolation::exclusive};
  add(catalog, idle, wait_for_sleeper);
  idle.id = "idle-wait.kernel";
  idle.summary = "waiting for a kernel leaves the CPU idle";
  idle.needs = {{"to be apart from the CPU", [](const Claims& claims) {
                   return !claims.lists("CL_DEVICE_TYPE", "CL_DEVICE_TYPE_CPU");
                 }}};
  idle.after.pop_back();
  idle.kernel = {kernels::events::spin, "spin"};
  add(catalog, idle, wait_for_device);
}

}  // namespace clprobe::probes::events

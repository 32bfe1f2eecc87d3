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
Host<T> measured(Rig& rig, const char* helper, const std::vector<Operand>& arguments,
                 const char* stem, T value) {
  const auto variable = rig.single<T>(stem);
  std::memcpy(variable.address(), &value, sizeof value);
  rig.note_helper(helper, arguments, variable);
  return variable;
}

Time host_time(Rig& rig) {
  const std::chrono::nanoseconds now = std::chrono::steady_clock::now().time_since_epoch();
  return measured<cl_ulong>(rig, "host_nanoseconds", {}, "host_time", now.count());
}

Time cpu_time_since(Rig& rig, const Operand& start) {
  const auto now = static_cast<cl_ulong>(1000.0 * std::clock() / CLOCKS_PER_SEC);
  return measured(rig, "cpu_milliseconds_since", {start}, "cpu_time", now - start.as<cl_ulong>());
}

Time stamp(Rig& rig, const Event& event, Named which) {
  return rig.query<cl_ulong>(cl::GetEventProfilingInfo, event, which);
}

void expect_rising_stamps(Rig& rig, const Event& event) {
  std::vector stages{NAMED(CL_PROFILING_COMMAND_QUEUED), NAMED(CL_PROFILING_COMMAND_SUBMIT),
                     started, ended};
  if (rig.claims().api_version() >= version(2, 0)) {
    stages.push_back(NAMED(CL_PROFILING_COMMAND_COMPLETE));
  }
  auto earlier = stamp(rig, event, stages.front());
  for (std::size_t i = 1; i < stages.size(); ++i) {
    const auto later = stamp(rig, event, stages[i]);
    rig.phrase_next(text::format("{} is before {}", stages[i].name, stages[i - 1].name));
    rig.expect_not_after(earlier.element(), later.element(), stages[i].name);
    earlier = later;
  }
}

void stamp_kernel(Rig& rig) {
  Bench bench(rig, profiling);
  const auto launched = bench.launch();
  bench.expect_launches(1);
  expect_rising_stamps(rig, launched);
}

void stamp_transfer(Rig& rig) {
  Bench bench(rig, profiling);
  const auto launched = bench.launch();
  const auto to = rig.poisoned<cl_uint>(steps::words);
  const auto read = rig.handle<cl_event>();
  rig.call(cl::EnqueueReadBuffer, bench.queue(), bench.buffer(), steps::blocking, 0,
           steps::word_bytes, to, 0, nullptr, read);
  bench.expect_launches(1);
  expect_rising_stamps(rig, read);
  rig.phrase_next("a read ends before the kernel that it follows starts");
  rig.expect_not_after(stamp(rig, launched, started).element(), stamp(rig, read, ended).element(),
                       "a kernel and the read after it");
}

void stamp_neighbours(Rig& rig) {
  Bench bench(rig, profiling);
  const auto first = bench.launch();
  const auto second = bench.launch();
  bench.expect_launches(2);
  rig.phrase_next("in an in-order queue, a kernel starts before the one before it ends");
  rig.expect_not_after(stamp(rig, first, ended).element(), stamp(rig, second, started).element(),
                       "one kernel's end and the next one's start");
}

// Takes two readings of a driver's clock, a pause apart, each between two of the host's.
void expect_true_rate(Rig& rig, const std::function<Time()>& reading, const char* what) {
  if (rig.claims().number("CL_DEVICE_PROFILING_TIMER_RESOLUTION") > 5'000'000) {
    Rig::skip("the device's timer is too coarse");
  }
  const auto before_first = host_time(rig);
  const auto first = reading();
  const auto after_first = host_time(rig);
  nap(rig, pause_milliseconds);
  const auto before_second = host_time(rig);
  const auto second = reading();
  const auto after_second = host_time(rig);

  const auto span = static_cast<double>(static_cast<cl_long>(second[0] - first[0]));
  const auto nearest = std::clamp(span, static_cast<double>(before_second[0] - after_first[0]),
                                  static_cast<double>(after_second[0] - before_first[0]));
  const auto percent =
      measured(rig, "percent_of_host_time",
               {first.element(), second.element(), before_first.element(), after_first.element(),
                before_second.element(), after_second.element()},
               "percent", 100 * span / nearest);
  rig.phrase_next(span == 0 ? text::format("{} stands still", what)
                            : text::format("{} runs at {:.2g} times the speed of the host's clock",
                                           what, percent[0] / 100));
  rig.expect_between(percent, 80, 125, "its speed, in percent of the host's");
}

void time_events(Rig& rig) {
  Bench bench(rig, profiling);
  const auto reading = [&] {
    const auto launched = bench.launch();
    bench.finish();
    return stamp(rig, launched, ended);
  };
  reading();  // may compile
  expect_true_rate(rig, reading, "the profiling timer");
}

void time_device(Rig& rig) {
  // Only a platform that has these timers gives them a resolution.
  if (rig.query<cl_ulong>(cl::GetPlatformInfo, rig.platform(),
                          NAMED(CL_PLATFORM_HOST_TIMER_RESOLUTION))[0] == 0) {
    Rig::skip("the platform does not claim a host timer");
  }
  for (const bool of_device : {true, false}) {
    const auto reading = [&] {
      const std::array times{rig.single<cl_ulong>("on_host"), rig.single<cl_ulong>("on_device")};
      rig.call(cl::GetDeviceAndHostTimer, rig.device(), times[1], times[0]);
      return times.at(of_device ? 1 : 0);
    };
    expect_true_rate(rig, reading, of_device ? "the device timer" : "the driver's host timer");
  }
}

// std::clock() counts idle time too on Windows, and so does a process with a busy thread.
void require_idle_clock() {
  const auto before = std::clock();
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  if (std::clock() - before > CLOCKS_PER_SEC / 50) {
    Rig::skip("this process's CPU time rises even while it sleeps");
  }
}

void expect_idle_wait(Rig& rig, const Event& event) {
  const auto before = cpu_time_since(rig, 0);
  rig.call(cl::WaitForEvents, 1, event);
  const auto spent = cpu_time_since(rig, before.element());
  expect_complete(rig, event, "the command that was waited for");
  rig.phrase_next("clWaitForEvents keeps a core busy while it waits");
  rig.expect_between(spent, 0, wait_milliseconds / 10, "milliseconds of CPU time spent waiting");
}

void CL_CALLBACK sleeping_kernel(void* milliseconds) {
  std::this_thread::sleep_for(std::chrono::milliseconds(*static_cast<cl_uint*>(milliseconds)));
}

void wait_for_sleeper(Rig& rig) {
  const auto sleep = [&](cl_uint milliseconds) {
    const auto event = rig.handle<cl_event>();
    rig.call(cl::EnqueueNativeKernel, rig.queue(),
             Callback<decltype(&sleeping_kernel)>{sleeping_kernel, "sleeping_kernel"},
             rig.host<cl_uint>({milliseconds}), sizeof(cl_uint), 0, nullptr, nullptr, 0, nullptr,
             event);
    return event;
  };
  // Starting the driver's threads is no part of waiting.
  rig.call(cl::WaitForEvents, 1, sleep(pause_milliseconds));
  require_idle_clock();
  expect_idle_wait(rig, sleep(wait_milliseconds));
}

void wait_for_device(Rig& rig) {
  const auto kernel = rig.kernel();
  const auto state = rig.buffer<cl_uint>({1});
  const auto spin = [&](cl_uint turns) { rig.run(kernel, {.global = 1}, {state, turns}); };
  spin(1);
  // Launches of 20 ms or more, as many as fill the wait.
  cl_uint turns = 1U << 14U;
  std::chrono::steady_clock::duration took{};
  while (took < std::chrono::milliseconds(20)) {
    if (turns >= 1U << 28U) Rig::skip("no kernel runs for long enough");
    const auto start = std::chrono::steady_clock::now();
    spin(turns *= 2);
    took = std::chrono::steady_clock::now() - start;
  }
  require_idle_clock();
  Event last;
  for (auto left = std::chrono::milliseconds(wait_milliseconds) / took; left >= 0; --left) {
    last = rig.handle<cl_event>();
    rig.call(cl::EnqueueNDRangeKernel, rig.queue(), kernel, 1, nullptr, rig.sizes({1}), nullptr, 0,
             nullptr, last);
  }
  expect_idle_wait(rig, last);
}

}  // namespace

void add_timing(Catalog& catalog) {
  const auto row = [&](const char* id, const char* summary, const text::Strings& after,
                       void (*body)(Rig&), Isolation isolation = Isolation::none) {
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

// Calls from several threads at once. Only a kernel's arguments need a lock, so each thread has a
// kernel object of its own.
#include <chrono>
#include <random>
#include <thread>

#include "battery.hpp"
#include "opencl/enumeration.hpp"
#include "steps.hpp"

namespace clprobe::probes {
namespace {

using steps::words;

constexpr std::size_t thread_count = 4;
constexpr std::size_t cheap_rounds = 40;

void race(Fixture& test, std::size_t rounds, const Fixture::IndexedBody& body) {
  test.in_rounds(rounds, [&] { test.in_threads(thread_count, body); });
}

void list_devices(Fixture& test, const Element<cl_platform_id>& platform) {
  const auto count = test.single<cl_uint>("count");
  test.call(cl::GetDeviceIDs, platform, NAMED(CL_DEVICE_TYPE_ALL), 0, nullptr, count);
  test.expect_between(count, 1, 256, "the number of devices");
}

// A process makes its first call only once, so each round has a child of its own.
void list_devices_first(Fixture& test, bool is_primed) {
  std::chrono::microseconds stagger{};
  test.in_rounds(test.claims().is_gpu() ? 4 : 8, [&] {
    // On a busy machine the threads share a core, and overlap only if one wakes and displaces
    // another.
    const auto pause = std::exchange(stagger, stagger + std::chrono::microseconds(60));
    test.in_child([&] {
      const auto platform = all_platforms(test).element(test.platform_index());
      if (is_primed) list_devices(test, platform);
      test.in_threads(thread_count, [&](Fixture& own, std::size_t index) {
        std::this_thread::sleep_for(pause * index);
        list_devices(own, platform);
      });
    });
  });
}

void build_together(Fixture& test, bool is_one_source) {
  test.in_rounds(is_one_source ? 2 : 1, [&] {
    const auto tag = std::random_device()();
    test.in_threads(3, [&](Fixture& own, std::size_t index) {
      const auto source = text::format("{}typedef int never_cached_{}_{};\n", own.source(), tag,
                                       is_one_source ? 0 : index);
      steps::check_scaling(own, steps::new_queue(own), own.kernel(own.build(source), "scale"));
    });
  });
}

void launch_together(Fixture& test, bool is_one_queue) {
  constexpr std::size_t launches = 4;
  const auto program = test.program();
  const auto shared = steps::new_queue(test);
  race(test, cheap_rounds, [&](Fixture& own, std::size_t) {
    const auto queue = is_one_queue ? shared : steps::new_queue(own);
    const auto kernel = own.kernel(program, "scale");
    const auto buffer = own.buffer(ramp<cl_uint>(words));
    steps::bind_scale(own, kernel, buffer, buffer);
    for (std::size_t i = 0; i < launches; ++i) steps::enqueue_scale(own, queue, kernel);
    own.call(cl::Finish, queue);
    own.expect_equal(steps::read_words(own, queue, buffer, words), steps::scaled(launches),
                     "a thread's result");
  });
}

// Every thread retains the object many times, and then every thread releases it as often.
template <class T, class Query>
void count_references(Fixture& test, const Handle<T>& object, cl::Function<cl_int(T)> retain,
                      cl::Function<cl_int(T)> release, Query query, Named count_name) {
  constexpr cl_uint times = 5000;
  const auto count = [&] { return test.query<cl_uint>(query, object, count_name); };
  test.expect_all(count(), 1, count_name.name);
  test.in_rounds(8, [&] {
    const auto before = count()[0];
    for (const auto function : {retain, release}) {
      test.in_threads(thread_count, [&](Fixture& own, std::size_t) {
        own.inside(function.name, [change = own.untraced(function), handle = object.get()] {
          for (cl_uint i = 0; i < times; ++i) change(handle);
        });
      });
      const cl_uint held = function.name == retain.name ? thread_count * times : 0;
      test.expect_all(count(), before + held, count_name.name);
    }
  });
}

void share_references(Fixture& test) {
  count_references(test, steps::new_buffer(test, NAMED(0), 4), cl::RetainMemObject,
                   cl::ReleaseMemObject, cl::GetMemObjectInfo, NAMED(CL_MEM_REFERENCE_COUNT));
  count_references(test, test.kernel(), cl::RetainKernel, cl::ReleaseKernel, cl::GetKernelInfo,
                   NAMED(CL_KERNEL_REFERENCE_COUNT));
  count_references(test, test.program_from(test.source()), cl::RetainProgram, cl::ReleaseProgram,
                   cl::GetProgramInfo, NAMED(CL_PROGRAM_REFERENCE_COUNT));
  count_references(test, steps::new_queue(test), cl::RetainCommandQueue, cl::ReleaseCommandQueue,
                   cl::GetCommandQueueInfo, NAMED(CL_QUEUE_REFERENCE_COUNT));
  const auto event = test.create(cl::CreateUserEvent, test.context());
  count_references(test, event, cl::RetainEvent, cl::ReleaseEvent, cl::GetEventInfo,
                   NAMED(CL_EVENT_REFERENCE_COUNT));
  test.call(cl::SetUserEventStatus, event, NAMED(CL_COMPLETE));
}

void create_and_release(Fixture& test) {
  const auto program = test.program();
  const auto origin = steps::least_origin(test);
  const auto parent = steps::new_buffer(test, NAMED(0), thread_count * origin);
  race(test, cheap_rounds, [&](Fixture& own, std::size_t index) {
    for (int i = 0; i < 8; ++i) {
      const auto part = steps::sub_buffer(own, parent, index * origin, origin);
      own.expect_all(own.query<std::size_t>(cl::GetMemObjectInfo, part, NAMED(CL_MEM_OFFSET)),
                     index * origin, "CL_MEM_OFFSET");
      own.release(part);
      own.release(own.kernel(program, "scale"));
      own.release(steps::new_buffer(own, NAMED(0), origin));
    }
  });
}

// One thread starts a kernel, while the others do something with its event.
void meet_at_event(Fixture& test, const std::function<void(Fixture&, const Event&)>& meet) {
  const auto queue = steps::new_queue(test);
  const auto kernel = test.kernel();
  steps::check_scaling(test, queue, kernel);
  test.in_rounds(cheap_rounds, [&] {
    const auto buffer = test.buffer(ramp<cl_uint>(words));
    steps::bind_scale(test, kernel, buffer, buffer);
    const auto gate = test.create(cl::CreateUserEvent, test.context());
    const auto launched = steps::enqueue_scale(test, queue, kernel, {gate});
    test.in_threads(thread_count, [&](Fixture& own, std::size_t index) {
      if (index > 0) return meet(own, launched);
      own.call(cl::SetUserEventStatus, gate, NAMED(CL_COMPLETE));
      own.call(cl::Finish, queue);
    });
    test.expect_equal(steps::read_words(test, queue, buffer, words), steps::scaled(),
                      "the kernel's result");
  });
}

void wait_together(Fixture& test) {
  meet_at_event(test, [](Fixture& own, const Event& event) {
    own.call(cl::WaitForEvents, 1, event);
    own.expect_all(
        own.query<cl_int>(cl::GetEventInfo, event, NAMED(CL_EVENT_COMMAND_EXECUTION_STATUS)),
        CL_COMPLETE, "the status of an event that a thread has waited for");
  });
}

void listen_together(Fixture& test) {
  meet_at_event(test, [](Fixture& own, const Event& event) {
    const auto record = steps::call_record(own);
    own.call(cl::SetEventCallback, event, NAMED(CL_COMPLETE), steps::event_recorder(), record);
    steps::expect_calls(own, record, 1, "a callback that is set as its event completes");
  });
}

}  // namespace

void add_threads(Catalog& catalog) {
  const auto row = [&](ProbeInfo info, const std::function<void(Fixture&)>& body) {
    info.id.insert(0, "threads.");
    info.spec = spec::api("_multiple_host_threads");
    if (info.advice.empty())
      info.advice = "Put a lock around such calls, though they should need none.";
    info.needs = {needs::opencl(1, 1)};
    info.kernel = steps::scale_spec();
    // A race that is lost leaves the driver's own data broken.
    if (info.isolation == Isolation::none) info.isolation = Isolation::invalid_call;
    catalog.add(std::move(info), body);
  };
  const auto first_list = [](bool is_primed) {
    return [=](Fixture& test) { list_devices_first(test, is_primed); };
  };
  row({.id = "first-call.devices",
       .summary = "threads that make the process's first clGetDeviceIDs call together all succeed",
       .subject = "a first call of clGetDeviceIDs from several threads at once",
       .isolation = Isolation::cold_start,
       .workarounds =
           [=] {
             return std::vector<Workaround>{
                 {"List the devices once, before you start threads.", first_list(true)}};
           }},
      first_list(false));
  row({.id = "references",
       .summary = "retains and releases from several threads are all counted",
       .subject = "reference counts that several threads change"},
      share_references);
  row({.id = "objects",
       .summary = "threads can create and release kernels, buffers and sub-buffers together",
       .subject = "objects that several threads create and release at once",
       .after = {"memory.sub-buffer.read"}},
      create_and_release);
  row({.id = "launch.own-queues",
       .summary = "threads can launch kernels on queues of their own",
       .subject = "launches from several threads, each with its own queue"},
      [](Fixture& test) { launch_together(test, false); });
  const text::Strings launches{"threads.launch.own-queues"};
  row({.id = "launch.one-queue",
       .summary = "threads can launch, finish and read on one queue",
       .after = launches,
       .workarounds =
           [] {
             return std::vector<Workaround>{{"Give each thread a queue of its own.",
                                             [](Fixture& test) { launch_together(test, false); }}};
           }},
      [](Fixture& test) { launch_together(test, true); });
  row({.id = "build.different",
       .summary = "threads can build and first launch different programs together",
       .after = launches},
      [](Fixture& test) { build_together(test, false); });
  row({.id = "build.same",
       .summary = "threads can build and first launch the same source together",
       .after = launches},
      [](Fixture& test) { build_together(test, true); });
  row({.id = "events.wait",
       .summary = "threads can wait for a kernel that another one lets start",
       .after = {"events.user.flush", launches.front()}},
      wait_together);
  row({.id = "events.callback",
       .summary = "a callback that is set just as its event completes comes once",
       .after = {"events.callback.complete", "events.callback.late", launches.front()}},
      listen_together);
}

}  // namespace clprobe::probes

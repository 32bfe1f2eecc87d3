// What an event says about its command, and the order in which commands run.
#include "events.hpp"

namespace clprobe::probes::events {
namespace {

using steps::word_bytes;
using steps::words;

constexpr Named out_of_order = NAMED(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
constexpr std::size_t chain = 6;

Need any_order() { return needs::property("CL_DEVICE_QUEUE_PROPERTIES", out_of_order.name); }

Named loosest_order(const Fixture& test) {
  return any_order().is_met(test.claims()) ? out_of_order : NAMED(0);
}

void wait_for_read(Fixture& test) {
  Bench bench(test);
  const auto launched = bench.launch();
  const auto to = test.poisoned<cl_uint>(words);
  const auto read = test.handle<cl_event>();
  test.call(cl::EnqueueReadBuffer, bench.queue(), bench.buffer(), steps::non_blocking, 0,
            word_bytes, to, 0, nullptr, read);
  test.call(cl::WaitForEvents, 2, test.list<cl_event>({launched, read}));
  test.expect_equal(to, steps::scaled(), "what a read that was waited for has fetched");
  expect_complete(test, launched, "a kernel that was waited for");
  expect_complete(test, read, "a read that was waited for");
}

// A driver's thread may set a status just too late, which shows only now and then.
void finish_everything(Fixture& test) {
  constexpr int rounds = 256;
  Bench bench(test);
  for (int round = 0; round < rounds; ++round) {
    const auto first = bench.launch();
    const auto second = bench.launch();
    bench.finish();
    expect_complete(test, second, "the last kernel after clFinish");
    expect_complete(test, first, "an earlier kernel after clFinish");
  }
}

// The first launch may compile, which polling should not have to sit out.
Bench warm_bench(Fixture& test) {
  Bench bench(test);
  bench.launch();
  bench.finish();
  return bench;
}

void expect_to_complete_unaided(Fixture& test, const Event& event, const std::string& what) {
  test.expect_all(polled_status_of(test, event), CL_COMPLETE, "the status of " + what);
}

void poll_after_flush(Fixture& test) {
  auto bench = warm_bench(test);
  const auto launched = bench.launch();
  test.call(cl::Flush, bench.queue());
  expect_to_complete_unaided(test, launched, "a kernel, 3 s after clFlush");
  bench.expect_launches(2);
}

void name_commands(Fixture& test) {
  Bench bench(test);
  const auto& queue = bench.queue();
  const auto& buffer = bench.buffer();
  const auto other = test.output<cl_uint>(words);
  const auto host = test.host(ramp<cl_uint>(words));
  const auto expect_type = [&](const Event& event, Named type) {
    bench.finish();
    test.expect_all(
        test.query<cl_command_type>(cl::GetEventInfo, event, NAMED(CL_EVENT_COMMAND_TYPE)),
        static_cast<cl_command_type>(type.value), text::format("the type of a {}", type.name));
  };
  const auto check = [&](Named type, auto function, const auto&... arguments) {
    test.in_case(function.name, [&] {
      const auto event = test.handle<cl_event>();
      test.call(function, queue, arguments..., 0, nullptr, event);
      expect_type(event, type);
    });
  };
  expect_type(bench.launch(), NAMED(CL_COMMAND_NDRANGE_KERNEL));
  check(NAMED(CL_COMMAND_READ_BUFFER), cl::EnqueueReadBuffer, buffer, steps::blocking, 0, 4, host);
  check(NAMED(CL_COMMAND_WRITE_BUFFER), cl::EnqueueWriteBuffer, buffer, steps::blocking, 0, 4,
        host);
  check(NAMED(CL_COMMAND_COPY_BUFFER), cl::EnqueueCopyBuffer, buffer, other, 0, 0, 4);
  if (test.claims().api_version() < version(1, 2)) return;
  check(NAMED(CL_COMMAND_FILL_BUFFER), cl::EnqueueFillBuffer, buffer, host, 4, 0, 4);
  check(NAMED(CL_COMMAND_MARKER), cl::EnqueueMarkerWithWaitList);
  check(NAMED(CL_COMMAND_BARRIER), cl::EnqueueBarrierWithWaitList);
}

void name_owners(Fixture& test) {
  Bench bench(test);
  const auto event = bench.launch();
  bench.finish();
  test.expect_same(
      test.query<cl_command_queue>(cl::GetEventInfo, event, NAMED(CL_EVENT_COMMAND_QUEUE))
          .element(),
      bench.queue(), "CL_EVENT_COMMAND_QUEUE");
  test.expect_same(
      test.query<cl_context>(cl::GetEventInfo, event, NAMED(CL_EVENT_CONTEXT)).element(),
      test.context(), "CL_EVENT_CONTEXT");
}

void keep_order(Fixture& test) {
  Bench bench(test);
  const auto other = test.output<cl_uint>(words);
  const auto back = steps::scale_kernel(test, other, bench.buffer());
  for (std::size_t i = 0; i < chain; ++i) {
    bench.launch();
    test.call(cl::EnqueueCopyBuffer, bench.queue(), bench.buffer(), other, 0, 0, word_bytes, 0,
              nullptr, nullptr);
    steps::enqueue_scale(test, bench.queue(), back);
  }
  bench.expect_launches(2 * chain);
}

void follow_wait_lists(Fixture& test) {
  Bench bench(test, out_of_order);
  auto last = bench.launch();
  for (std::size_t i = 1; i < chain; ++i) last = bench.launch({last});
  bench.expect_launches(chain);
}

void alternate_queues(Fixture& test) {
  Bench bench(test);
  const std::array queues{bench.queue(), steps::new_queue(test)};
  auto last = bench.launch();
  for (std::size_t i = 1; i < chain; ++i) {
    test.call(cl::Flush, queues.at((i - 1) % 2));
    last = steps::enqueue_scale(test, queues.at(i % 2), bench.kernel(), {last});
  }
  test.call(cl::WaitForEvents, 1, last);
  bench.expect_launches(chain);
}

// `separate` must keep the next launch behind the one that it is given.
void separate_launches(Fixture& test,
                       const std::function<void(const Queue&, const Event&)>& separate) {
  Bench bench(test, loosest_order(test));
  for (std::size_t i = 0; i < chain; ++i) separate(bench.queue(), bench.launch());
  bench.expect_launches(chain);
}

void use_barriers(Fixture& test) {
  separate_launches(test, [&](const Queue& queue, const Event& /*launched*/) {
    test.call(cl::EnqueueBarrierWithWaitList, queue, 0, nullptr, nullptr);
  });
}

void use_old_barriers(Fixture& test) {
  separate_launches(test, [&](const Queue& queue, const Event& /*launched*/) {
    test.call(cl::EnqueueBarrier, queue);
  });
}

void use_old_waits(Fixture& test) {
  separate_launches(test, [&](const Queue& queue, const Event& launched) {
    test.call(cl::EnqueueWaitForEvents, queue, 1, launched);
  });
}

void wait_for_marker(Fixture& test, const std::function<void(const Queue&, const Event&)>& mark) {
  Bench bench(test, loosest_order(test));
  const auto launched = bench.launch();
  const auto marker = test.handle<cl_event>();
  mark(bench.queue(), marker);
  test.call(cl::WaitForEvents, 1, marker);
  expect_complete(test, launched, "a kernel before a complete marker");
  bench.expect_launches(1);
}

void use_marker(Fixture& test) {
  wait_for_marker(test, [&](const Queue& queue, const Event& marker) {
    test.call(cl::EnqueueMarkerWithWaitList, queue, 0, nullptr, marker);
  });
}

void use_old_marker(Fixture& test) {
  wait_for_marker(test, [&](const Queue& queue, const Event& marker) {
    test.call(cl::EnqueueMarker, queue, marker);
  });
}

void release_awaited_event(Fixture& test) {
  Bench bench(test);
  const auto first = bench.launch();
  const auto second = bench.launch({first});
  test.release(first);
  test.release(second);
  bench.expect_launches(2);
}

void release_busy_queue(Fixture& test) {
  auto bench = warm_bench(test);
  const auto launched = bench.launch();
  test.release(bench.queue());
  expect_to_complete_unaided(test, launched, "a kernel, 3 s after its queue was released");
  test.expect_equal(steps::read_words(test, test.queue(), bench.buffer(), words), steps::scaled(2),
                    "the result");
}

void CL_CALLBACK scaling_kernel(void* arguments) {
  auto* values = *static_cast<cl_uint**>(arguments);
  for (std::size_t i = 0; i < words; ++i) values[i] = values[i] * 3 + 1;
}

void run_host_function(Fixture& test) {
  Bench bench(test);
  const auto arguments = test.list<cl_mem>({bench.buffer()});
  bench.launch();
  test.call(cl::EnqueueNativeKernel, bench.queue(),
            Callback<decltype(&scaling_kernel)>{scaling_kernel, "scaling_kernel"}, arguments,
            sizeof(cl_mem), 1, bench.buffer(), test.list<const void*>({arguments}), 0, nullptr,
            nullptr);
  bench.launch();
  bench.expect_launches(3);
}

}  // namespace

void add_ordering(Catalog& catalog) {
  const auto row = [&](const char* id, const char* anchor, const char* summary, const char* advice,
                       void (*body)(Fixture&), const std::vector<Need>& needed = {},
                       const text::Strings& after = {}) {
    add(catalog,
        {.id = id,
         .summary = summary,
         .spec = spec::api(anchor),
         .advice = advice,
         .needs = needed,
         .after = after},
        body);
  };
  constexpr auto finish = "Call clFinish instead.";
  constexpr auto one_queue = "Use one in-order queue.";
  constexpr auto newer = "Use clEnqueueBarrierWithWaitList or clEnqueueMarkerWithWaitList.";
  const text::Strings waiting{"events.status.wait"};

  row("status.wait", "clWaitForEvents", "commands that were waited for are complete", finish,
      wait_for_read);
  row("status.finish", "clFinish", "after clFinish every event is complete",
      "Wait for each event that you need.", finish_everything);
  row("status.polling", "clFlush", "a flushed command completes without a blocking call",
      "Wait with clWaitForEvents instead of polling.", poll_after_flush, {}, waiting);
  row("info.type", "event-command-type-table", "an event names the kind of its command",
      "Remember what each event is for.", name_commands);
  row("info.owners", "clGetEventInfo", "an event names its queue and its context",
      "Remember each event's queue.", name_owners, {needs::opencl(1, 1)});
  row("order.in-order", "clCreateCommandQueue", "kernels and copies in one queue run in turn",
      "Call clFinish between commands.", keep_order);
  row("order.out-of-order", "clCreateCommandQueue", "wait lists order an out-of-order queue",
      one_queue, follow_wait_lists, {any_order()});
  row("order.two-queues", "clFlush", "a command can wait for one in another queue", one_queue,
      alternate_queues, {}, waiting);
  row("barrier.current", "clEnqueueBarrierWithWaitList", "a barrier keeps commands apart", finish,
      use_barriers, {needs::opencl(1, 2)});
  row("marker.current", "clEnqueueMarkerWithWaitList", "a marker completes after all before it",
      finish, use_marker, {needs::opencl(1, 2)}, waiting);
  row("barrier.legacy", "clEnqueueBarrier", "clEnqueueBarrier keeps commands apart", newer,
      use_old_barriers);
  row("marker.legacy", "clEnqueueMarker", "clEnqueueMarker completes after all before it", newer,
      use_old_marker, {}, waiting);
  row("legacy-wait", "clEnqueueWaitForEvents", "clEnqueueWaitForEvents keeps commands apart", newer,
      use_old_waits);
  row("lifetime.event", "clReleaseEvent", "events can be released while their commands are queued",
      "Release events after clFinish.", release_awaited_event);
  row("lifetime.queue", "clReleaseCommandQueue", "a released queue still runs its commands",
      "Call clFinish before releasing a queue.", release_busy_queue, {}, {"events.status.polling"});
  row("native-kernel", "clEnqueueNativeKernel", "a host function takes its turn between kernels",
      "Call clFinish, map the buffer and call the function yourself.", run_host_function,
      {needs::property("CL_DEVICE_EXECUTION_CAPABILITIES", "CL_EXEC_NATIVE_KERNEL")});
}

}  // namespace clprobe::probes::events

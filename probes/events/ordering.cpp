// What an event says about its command, and the order in which commands run.
#include "events.hpp"

namespace clprobe::probes::events {
namespace {

using steps::word_bytes;
using steps::words;

constexpr Named out_of_order = NAMED(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
constexpr std::size_t chain = 6;

Need any_order() { return needs::property("CL_DEVICE_QUEUE_PROPERTIES", out_of_order.name); }

Named loosest_order(const Rig& rig) {
  return any_order().is_met(rig.claims()) ? out_of_order : NAMED(0);
}

void wait_for_read(Rig& rig) {
  Bench bench(rig);
  const auto launched = bench.launch();
  const auto to = rig.poisoned<cl_uint>(words);
  const auto read = rig.handle<cl_event>();
  rig.call(cl::EnqueueReadBuffer, bench.queue(), bench.buffer(), steps::non_blocking, 0, word_bytes,
           to, 0, nullptr, read);
  rig.call(cl::WaitForEvents, 2, rig.list<cl_event>({launched, read}));
  rig.expect_equal(to, steps::scaled(), "what a read that was waited for has fetched");
  expect_complete(rig, launched, "a kernel that was waited for");
  expect_complete(rig, read, "a read that was waited for");
}

void finish_everything(Rig& rig) {
  Bench bench(rig);
  const auto first = bench.launch();
  const auto second = bench.launch();
  bench.finish();
  expect_complete(rig, second, "the last kernel after clFinish");
  expect_complete(rig, first, "an earlier kernel after clFinish");
}

// The first launch may compile, which polling should not have to sit out.
Bench warm_bench(Rig& rig) {
  Bench bench(rig);
  bench.launch();
  bench.finish();
  return bench;
}

void expect_to_complete_unaided(Rig& rig, const Event& event, const std::string& what) {
  steps::comes_true([&] { return status_of(rig, event)[0] <= CL_COMPLETE; });
  rig.note_helper("poll_event", {event});
  expect_complete(rig, event, what);
}

void poll_after_flush(Rig& rig) {
  auto bench = warm_bench(rig);
  const auto launched = bench.launch();
  rig.call(cl::Flush, bench.queue());
  expect_to_complete_unaided(rig, launched, "a kernel, 3 s after clFlush");
  bench.expect_launches(2);
}

void name_commands(Rig& rig) {
  Bench bench(rig);
  const auto& queue = bench.queue();
  const auto& buffer = bench.buffer();
  const auto other = rig.output<cl_uint>(words);
  const auto host = rig.host(ramp<cl_uint>(words));
  const auto expect_type = [&](const Event& event, Named type) {
    bench.finish();
    rig.expect_all(
        rig.query<cl_command_type>(cl::GetEventInfo, event, NAMED(CL_EVENT_COMMAND_TYPE)),
        static_cast<cl_command_type>(type.value), text::format("the type of a {}", type.name));
  };
  const auto check = [&](Named type, auto function, const auto&... arguments) {
    rig.in_case(function.name, [&] {
      const auto event = rig.handle<cl_event>();
      rig.call(function, queue, arguments..., 0, nullptr, event);
      expect_type(event, type);
    });
  };
  expect_type(bench.launch(), NAMED(CL_COMMAND_NDRANGE_KERNEL));
  check(NAMED(CL_COMMAND_READ_BUFFER), cl::EnqueueReadBuffer, buffer, steps::blocking, 0, 4, host);
  check(NAMED(CL_COMMAND_WRITE_BUFFER), cl::EnqueueWriteBuffer, buffer, steps::blocking, 0, 4,
        host);
  check(NAMED(CL_COMMAND_COPY_BUFFER), cl::EnqueueCopyBuffer, buffer, other, 0, 0, 4);
  if (rig.claims().api_version() < version(1, 2)) return;
  check(NAMED(CL_COMMAND_FILL_BUFFER), cl::EnqueueFillBuffer, buffer, host, 4, 0, 4);
  check(NAMED(CL_COMMAND_MARKER), cl::EnqueueMarkerWithWaitList);
  check(NAMED(CL_COMMAND_BARRIER), cl::EnqueueBarrierWithWaitList);
}

void name_owners(Rig& rig) {
  Bench bench(rig);
  const auto event = bench.launch();
  bench.finish();
  rig.expect_same(
      rig.query<cl_command_queue>(cl::GetEventInfo, event, NAMED(CL_EVENT_COMMAND_QUEUE)).element(),
      bench.queue(), "CL_EVENT_COMMAND_QUEUE");
  rig.expect_same(rig.query<cl_context>(cl::GetEventInfo, event, NAMED(CL_EVENT_CONTEXT)).element(),
                  rig.context(), "CL_EVENT_CONTEXT");
}

void keep_order(Rig& rig) {
  Bench bench(rig);
  const auto other = rig.output<cl_uint>(words);
  const auto back = steps::scale_kernel(rig, other, bench.buffer());
  for (std::size_t i = 0; i < chain; ++i) {
    bench.launch();
    rig.call(cl::EnqueueCopyBuffer, bench.queue(), bench.buffer(), other, 0, 0, word_bytes, 0,
             nullptr, nullptr);
    steps::enqueue_scale(rig, bench.queue(), back);
  }
  bench.expect_launches(2 * chain);
}

void follow_wait_lists(Rig& rig) {
  Bench bench(rig, out_of_order);
  auto last = bench.launch();
  for (std::size_t i = 1; i < chain; ++i) last = bench.launch({last});
  bench.expect_launches(chain);
}

void alternate_queues(Rig& rig) {
  Bench bench(rig);
  const std::array queues{bench.queue(), steps::new_queue(rig)};
  auto last = bench.launch();
  for (std::size_t i = 1; i < chain; ++i) {
    rig.call(cl::Flush, queues.at((i - 1) % 2));
    last = steps::enqueue_scale(rig, queues.at(i % 2), bench.kernel(), {last});
  }
  rig.call(cl::WaitForEvents, 1, last);
  bench.expect_launches(chain);
}

// `separate` must keep the next launch behind the one that it is given.
void separate_launches(Rig& rig, const std::function<void(const Queue&, const Event&)>& separate) {
  Bench bench(rig, loosest_order(rig));
  for (std::size_t i = 0; i < chain; ++i) separate(bench.queue(), bench.launch());
  bench.expect_launches(chain);
}

void use_barriers(Rig& rig) {
  separate_launches(rig, [&](const Queue& queue, const Event& /*launched*/) {
    rig.call(cl::EnqueueBarrierWithWaitList, queue, 0, nullptr, nullptr);
  });
}

void use_old_barriers(Rig& rig) {
  separate_launches(rig, [&](const Queue& queue, const Event& /*launched*/) {
    rig.call(cl::EnqueueBarrier, queue);
  });
}

void use_old_waits(Rig& rig) {
  separate_launches(rig, [&](const Queue& queue, const Event& launched) {
    rig.call(cl::EnqueueWaitForEvents, queue, 1, launched);
  });
}

void wait_for_marker(Rig& rig, const std::function<void(const Queue&, const Event&)>& mark) {
  Bench bench(rig, loosest_order(rig));
  const auto launched = bench.launch();
  const auto marker = rig.handle<cl_event>();
  mark(bench.queue(), marker);
  rig.call(cl::WaitForEvents, 1, marker);
  expect_complete(rig, launched, "a kernel before a complete marker");
  bench.expect_launches(1);
}

void use_marker(Rig& rig) {
  wait_for_marker(rig, [&](const Queue& queue, const Event& marker) {
    rig.call(cl::EnqueueMarkerWithWaitList, queue, 0, nullptr, marker);
  });
}

void use_old_marker(Rig& rig) {
  wait_for_marker(rig, [&](const Queue& queue, const Event& marker) {
    rig.call(cl::EnqueueMarker, queue, marker);
  });
}

void release_awaited_event(Rig& rig) {
  Bench bench(rig);
  const auto first = bench.launch();
  const auto second = bench.launch({first});
  rig.release(first);
  rig.release(second);
  bench.expect_launches(2);
}

void release_busy_queue(Rig& rig) {
  auto bench = warm_bench(rig);
  const auto launched = bench.launch();
  rig.release(bench.queue());
  expect_to_complete_unaided(rig, launched, "a kernel, 3 s after its queue was released");
  rig.expect_equal(steps::read_words(rig, rig.queue(), bench.buffer(), words), steps::scaled(2),
                   "the result");
}

void CL_CALLBACK scaling_kernel(void* arguments) {
  auto* values = *static_cast<cl_uint**>(arguments);
  for (std::size_t i = 0; i < words; ++i) values[i] = values[i] * 3 + 1;
}

void run_host_function(Rig& rig) {
  Bench bench(rig);
  const auto arguments = rig.list<cl_mem>({bench.buffer()});
  bench.launch();
  rig.call(cl::EnqueueNativeKernel, bench.queue(),
           Callback<decltype(&scaling_kernel)>{scaling_kernel, "scaling_kernel"}, arguments,
           sizeof(cl_mem), 1, bench.buffer(), rig.list<const void*>({arguments}), 0, nullptr,
           nullptr);
  bench.launch();
  bench.expect_launches(3);
}

}  // namespace

void add_ordering(Catalog& catalog) {
  const auto row = [&](const char* id, const char* anchor, const char* summary, const char* advice,
                       void (*body)(Rig&), const std::vector<Need>& needed = {},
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

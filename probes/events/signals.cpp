// User events, by which the host signals the device, and callbacks, which signal the host.
// A probe opens its gates before it judges, so that a failure leaves no command stuck.
#include "events.hpp"

namespace clprobe::probes::events {
namespace {

constexpr cl_int failure = -1234;
constexpr int time_to_misbehave = 20;  // milliseconds
// A failed event may leave its whole context unusable.
constexpr auto after_a_failed_event = Isolation::damaging;

void set_status(Fixture& test) {
  const auto gate = new_gate(test);
  test.expect_all(status_of(test, gate), CL_SUBMITTED, "the status of a new user event");
  open_gate(test, gate);
  test.call(cl::WaitForEvents, 1, gate);
  expect_complete(test, gate, "a user event that was set");
}

// Opens the gate, which must have held the launch back until now.
void expect_held_back(Fixture& test, const Event& launched, const Event& gate, const char* what) {
  nap(test, time_to_misbehave);
  const auto status = status_of(test, launched);
  open_gate(test, gate);
  test.expect_between(status, CL_SUBMITTED, CL_QUEUED, text::format("the status of {}", what));
}

void hold_back(Fixture& test, bool flush) {
  Bench bench(test);
  const auto gate = new_gate(test);
  const auto launched = bench.launch({gate});
  if (flush) test.call(cl::Flush, bench.queue());
  expect_held_back(test, launched, gate, "a kernel that waits for a user event");
  bench.expect_launches(1);
}

void hold_back_followers(Fixture& test) {
  Bench bench(test);
  const auto gate = new_gate(test);
  bench.launch({gate});
  expect_held_back(test, bench.launch(), gate, "a kernel behind one that waits");
  bench.expect_launches(2);
}

void wait_for_both(Fixture& test) {
  Bench bench(test);
  const std::array gates{new_gate(test), new_gate(test)};
  const auto launched = bench.launch({gates[0], gates[1]});
  open_gate(test, gates[0]);
  expect_held_back(test, launched, gates[1], "a kernel with one of two user events still unset");
  bench.expect_launches(1);
}

void keep_arguments(Fixture& test) {
  Bench bench(test);
  const auto other = test.output<cl_uint>(steps::words);
  const auto gate = new_gate(test);
  bench.launch({gate});
  test.set_arguments(bench.kernel(), {other, other, cl_uint{0}});
  open_gate(test, gate);
  bench.expect_launches(1);
}

void cancel_command(Fixture& test) {
  Bench bench(test);
  const auto gate = new_gate(test);
  const auto launched = bench.launch({gate});
  test.call(cl::SetUserEventStatus, gate, failure);
  const auto waited = test.try_call(cl::WaitForEvents, 1, launched);
  test.expect_between(status_of(test, launched), CL_INT_MIN, -1,
                      "the status of a kernel whose user event has failed");
  test.expect_error(waited, {CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST},
                    "waiting for a terminated kernel");
}

Host<cl_int> listen_to(Fixture& test, const Event& event, Named status = NAMED(CL_COMPLETE)) {
  const auto record = steps::call_record(test);
  test.call(cl::SetEventCallback, event, status, steps::event_recorder(), record);
  return record;
}

void expect_told(Fixture& test, const Host<cl_int>& record, cl_int status,
                 const std::string& what) {
  steps::expect_calls(test, record, 1, what);
  test.expect_all(record.slice(1, 1), status, "the status given to " + what);
}

// Registers callbacks on a launch that cannot have started, and then lets it run.
void listen_early(Fixture& test, const std::vector<Named>& statuses, bool release_event = false) {
  Bench bench(test);
  const auto gate = new_gate(test);
  const auto launched = bench.launch({gate});
  std::vector<Host<cl_int>> records;
  for (const auto status : statuses) records.push_back(listen_to(test, launched, status));
  if (release_event) test.release(launched);
  open_gate(test, gate);
  bench.expect_launches(1);
  for (std::size_t i = 0; i < records.size(); ++i) {
    const auto what = text::format("a callback for {}", statuses[i].name);
    const auto status = static_cast<cl_int>(statuses[i].value);
    // Before OpenCL 2.0 it may be given the status that the command has reached since.
    const auto latest = test.claims().api_version() < version(2, 0) ? CL_COMPLETE : status;
    steps::expect_calls(test, records[i], 1, what);
    test.expect_between(records[i].slice(1, 1), latest, status, "the status given to " + what);
  }
}

void listen_late(Fixture& test) {
  Bench bench(test);
  const auto launched = bench.launch();
  bench.expect_launches(1);
  expect_told(test, listen_to(test, launched), CL_COMPLETE, "a callback set on a complete event");
}

void listen_to_gate(Fixture& test, cl_int status) {
  const auto gate = new_gate(test);
  const auto record = listen_to(test, gate);
  // The specification speaks of commands that are terminated, and a user event has none.
  if (status != CL_COMPLETE) test.judge_as(Severity::hazard);
  steps::expect_calls(test, record, 0, "the callback of a user event that is still unset");
  test.call(cl::SetUserEventStatus, gate, status);
  test.expect_all(status_of(test, gate), status, "the status of the user event");
  const std::string what = "the callback of a user event";
  if (status == CL_COMPLETE) return expect_told(test, record, status, what);
  steps::expect_calls(test, record, 1, what + " that failed");
  test.expect_between(record.slice(1, 1), CL_INT_MIN, -1,
                      "the status given to " + what + " that failed");
}

}  // namespace

void add_signals(Catalog& catalog) {
  const auto row = [&](const std::string& id, const char* summary, const char* advice,
                       const char* after, void (*body)(Fixture&), int minor_version = 1) {
    const bool is_callback = id.starts_with("callback");
    add(catalog,
        {.id = id,
         .summary = summary,
         .spec = spec::api(is_callback ? "clSetEventCallback" : "clSetUserEventStatus"),
         .advice = advice,
         .needs = {needs::opencl(1, minor_version)},
         .after = {std::string("events.") + after}},
        body);
  };
  constexpr auto enqueue_later = "Enqueue the command only when it may run.";
  constexpr auto own_thread = "Wait for the event in a thread of your own.";

  row("user.status", "a user event is submitted until it is set", enqueue_later, "status.wait",
      set_status);
  row("user.gate", "a user event holds a kernel back until it is set", enqueue_later, "user.status",
      [](Fixture& test) { hold_back(test, false); });
  row("user.flush", "clFlush returns while a kernel waits for a user event",
      "Put off clFlush until the user event is set.", "user.gate",
      [](Fixture& test) { hold_back(test, true); });
  row("user.followers", "a waiting kernel holds back the rest of its queue", enqueue_later,
      "user.gate", hold_back_followers);
  row("user.several", "a kernel waits for every event in its list", enqueue_later, "user.gate",
      wait_for_both);
  row("user.arguments", "a waiting kernel keeps the arguments that it was enqueued with",
      "Use a kernel object for each launch that may have to wait.", "user.gate", keep_arguments);
  add(catalog,
      {.id = "user.failure",
       .summary = "a user event that fails terminates the kernel that waits for it",
       .spec = spec::api("clSetUserEventStatus"),
       .advice = "Cancel work with a flag that the kernel reads.",
       // What calls do after a command has been terminated is implementation-defined.
       .severity = Severity::hazard,
       .needs = {needs::opencl(1, 1)},
       .after = {"events.user.gate"},
       .isolation = after_a_failed_event},
      cancel_command);

  row("callback.complete", "a callback comes once its command is complete", own_thread, "user.gate",
      [](Fixture& test) { listen_early(test, {NAMED(CL_COMPLETE)}); });
  row("callback.late", "a callback comes even if its event was complete already",
      "Check the event's status after setting a callback.", "callback.complete", listen_late);
  row("callback.several", "each of an event's callbacks comes", "Set one callback for each event.",
      "callback.complete", [](Fixture& test) {
        listen_early(test, {NAMED(CL_COMPLETE), NAMED(CL_COMPLETE)});
      });
  row(
      "callback.stages", "callbacks for CL_SUBMITTED and CL_RUNNING come, with that status",
      "Set callbacks for CL_COMPLETE only.", "callback.complete",
      [](Fixture& test) {
        listen_early(test, {NAMED(CL_SUBMITTED), NAMED(CL_RUNNING)});
      },
      2);
  row("callback.released", "a callback comes even if its event was released",
      "Release the event after its callback.", "callback.complete",
      [](Fixture& test) { listen_early(test, {NAMED(CL_COMPLETE)}, true); });
  row("callback.user", "setting a user event calls its callback", "Call the function yourself.",
      "user.status", [](Fixture& test) { listen_to_gate(test, CL_COMPLETE); });
  catalog.add({.id = "events.callback.failure",
               .summary = "the callback of a failed user event comes, with an error code",
               .spec = spec::api("clSetEventCallback"),
               .advice = own_thread,
               .needs = {needs::opencl(1, 1)},
               .after = {"events.callback.user"},
               .isolation = after_a_failed_event},
              [](Fixture& test) { listen_to_gate(test, failure); });
}

}  // namespace clprobe::probes::events

#include "events.hpp"

#include <chrono>
#include <thread>

#include "battery.hpp"

namespace clprobe::probes::events {

Bench::Bench(Fixture& test, Named properties)
    : test_(test),
      queue_(steps::new_queue(test, properties)),
      buffer_(test.buffer(ramp<cl_uint>(steps::words))),
      kernel_(steps::scale_kernel(test, buffer_, buffer_)) {}

Event Bench::launch(const std::vector<Operand>& wait_list) {
  return steps::enqueue_scale(test_, queue_, kernel_, wait_list);
}

void Bench::finish() { test_.call(cl::Finish, queue_); }

void Bench::expect_launches(std::size_t count) {
  finish();
  test_.expect_equal(steps::read_words(test_, queue_, buffer_, steps::words), steps::scaled(count),
                     "the result of " + text::counted(count, "kernel"));
}

Host<cl_int> status_of(Fixture& test, const Event& event) {
  return test.query<cl_int>(cl::GetEventInfo, event, NAMED(CL_EVENT_COMMAND_EXECUTION_STATUS));
}

void expect_complete(Fixture& test, const Event& event, const std::string& what) {
  test.expect_all(status_of(test, event), CL_COMPLETE, "the status of " + what);
}

Host<cl_int> polled_status_of(Fixture& test, const Event& event) {
  steps::comes_true([&] { return status_of(test, event)[0] <= CL_COMPLETE; });
  test.note_helper("poll_event", {event});
  return status_of(test, event);
}

Event new_gate(Fixture& test) { return test.create(cl::CreateUserEvent, test.context()); }

void open_gate(Fixture& test, const Event& gate) {
  test.call(cl::SetUserEventStatus, gate, NAMED(CL_COMPLETE));
}

void nap(Fixture& test, int milliseconds) {
  test.note_helper("nap_for", {milliseconds});
  std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
}

void add(Catalog& catalog, ProbeInfo info, void (*body)(Fixture&)) {
  info.id.insert(0, "events.");
  if (!info.kernel.source) info.kernel = steps::scale_spec();
  catalog.add(std::move(info), body);
}

}  // namespace clprobe::probes::events

void clprobe::probes::add_events(Catalog& catalog) {
  events::add_ordering(catalog);
  events::add_signals(catalog);
  events::add_failures(catalog);
  events::add_lifetimes(catalog);
  events::add_timing(catalog);
}

#include "events.hpp"

#include <chrono>
#include <thread>

#include "battery.hpp"

namespace clprobe::probes::events {

Bench::Bench(Rig& rig, Named properties)
    : rig_(rig),
      queue_(steps::new_queue(rig, properties)),
      buffer_(rig.buffer(ramp<cl_uint>(steps::words))),
      kernel_(steps::scale_kernel(rig, buffer_, buffer_)) {}

Event Bench::launch(const std::vector<Operand>& wait_list) {
  return steps::enqueue_scale(rig_, queue_, kernel_, wait_list);
}

void Bench::finish() { rig_.call(cl::Finish, queue_); }

void Bench::expect_launches(std::size_t count) {
  finish();
  rig_.expect_equal(steps::read_words(rig_, queue_, buffer_, steps::words), steps::scaled(count),
                    "the result of " + text::counted(count, "kernel"));
}

Host<cl_int> status_of(Rig& rig, const Event& event) {
  return rig.query<cl_int>(cl::GetEventInfo, event, NAMED(CL_EVENT_COMMAND_EXECUTION_STATUS));
}

void expect_complete(Rig& rig, const Event& event, const std::string& what) {
  rig.expect_all(status_of(rig, event), CL_COMPLETE, "the status of " + what);
}

void nap(Rig& rig, int milliseconds) {
  rig.note_helper("nap_for", {milliseconds});
  std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
}

void add(Catalog& catalog, ProbeInfo info, void (*body)(Rig&)) {
  info.id.insert(0, "events.");
  if (!info.kernel.source) info.kernel = steps::scale_spec();
  catalog.add(std::move(info), body);
}

}  // namespace clprobe::probes::events

void clprobe::probes::add_events(Catalog& catalog) {
  events::add_ordering(catalog);
  events::add_signals(catalog);
  events::add_timing(catalog);
}

#include "recorder/stand_ins.hpp"

#include <map>
#include <mutex>

namespace clprobe::recorder {
namespace {

struct StandIn {
  cl_event of_kernel = nullptr;
  std::size_t references = 1;  // the program's
};

struct Held {
  std::mutex mutex;
  std::map<cl_event, StandIn> stand_ins;
  std::map<const Driver*, std::vector<cl_mem>> buffers;
};

Held& the_held() {
  static auto& held = *new Held();
  return held;
}

template <class Action>
auto with_held(Action action) {
  auto& held = the_held();
  const std::lock_guard lock(held.mutex);
  return action(held);
}

}  // namespace

void add_stand_in(cl_event stand_in, cl_event of_kernel) {
  with_held([&](Held& held) { held.stand_ins[stand_in] = {of_kernel}; });
}

cl_event event_behind(cl_event event) {
  return with_held([&](Held& held) {
    const auto found = held.stand_ins.find(event);
    return found != held.stand_ins.end() ? found->second.of_kernel : event;
  });
}

void note_retain(cl_event event) {
  with_held([&](Held& held) {
    if (const auto found = held.stand_ins.find(event); found != held.stand_ins.end())
      ++found->second.references;
  });
}

void note_release(Driver& driver, cl_event event) {
  auto* unused = with_held([&](Held& held) -> cl_event {
    const auto found = held.stand_ins.find(event);
    if (found == held.stand_ins.end() || --found->second.references > 0) return nullptr;
    return held.stand_ins.extract(found).mapped().of_kernel;
  });
  if (unused != nullptr) driver.real.clReleaseEvent(unused);
}

void release_later(cl_mem buffer) {
  with_held([&](Held& held) { held.buffers[&driver_of(buffer)].push_back(buffer); });
}

void release_own_buffers(Driver& driver) {
  for (auto* buffer : with_held([&](Held& held) { return std::move(held.buffers[&driver]); }))
    driver.real.clReleaseMemObject(buffer);
}

}  // namespace clprobe::recorder

#include "recorder/stand_ins.hpp"

#include <map>
#include <utility>

namespace clprobe::recorder {
namespace {

struct StandIn {
  cl_event of_kernel = nullptr;
  std::size_t references = 1;  // the program's
};

struct Held {
  std::map<cl_event, StandIn> stand_ins;
  std::map<const Driver*, std::vector<OwnObjects>> own;
};

cl_int status_of(Driver& driver, cl_event event) {
  return ask<cl_int>(driver.real.clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

}  // namespace

void add_stand_in(cl_event stand_in, cl_event of_kernel) {
  with_lock<Held>([&](Held& held) { held.stand_ins[stand_in] = {of_kernel}; });
}

cl_event event_behind(cl_event event) {
  return with_lock<Held>([&](Held& held) {
    const auto found = held.stand_ins.find(event);
    return found != held.stand_ins.end() ? found->second.of_kernel : event;
  });
}

void note_retain(cl_event event) {
  with_lock<Held>([&](Held& held) {
    if (const auto found = held.stand_ins.find(event); found != held.stand_ins.end())
      ++found->second.references;
  });
}

void note_release(Driver& driver, cl_event event) {
  auto* unused = with_lock<Held>([&](Held& held) -> cl_event {
    const auto found = held.stand_ins.find(event);
    if (found == held.stand_ins.end() || --found->second.references > 0) return nullptr;
    return held.stand_ins.extract(found).mapped().of_kernel;
  });
  if (unused != nullptr) driver.real.clReleaseEvent(unused);
}

cl_int execution_status(Driver& driver, cl_event event, cl_int own_status) {
  auto* of_kernel = event_behind(event);
  if (of_kernel == event || own_status <= CL_COMPLETE) return own_status;
  const auto status = status_of(driver, of_kernel);
  return status == CL_COMPLETE ? CL_RUNNING : status;
}

void release_later(Driver& driver, OwnObjects objects) {
  with_lock<Held>([&](Held& held) { held.own[&driver].push_back(std::move(objects)); });
}

void release_own_objects(Driver& driver) {
  for (auto& own : with_lock<Held>([&](Held& held) { return std::move(held.own[&driver]); })) {
    for (auto* buffer : std::exchange(own.buffers, {})) driver.real.clReleaseMemObject(buffer);
    if (!own.events.empty() && status_of(driver, own.events.back()) > CL_COMPLETE) {
      release_later(driver, std::move(own));
    } else {
      for (auto* event : own.events) driver.real.clReleaseEvent(event);
    }
  }
}

}  // namespace clprobe::recorder

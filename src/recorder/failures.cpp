#include "recorder/failures.hpp"

#include <tuple>
#include <utility>

#include "recorder/folder.hpp"

namespace clprobe::recorder {
namespace {

using recording::Misuse;

struct Unended {
  std::vector<recording::Launch*> launches;
};

thread_local Misuse next_misuse;

// What later calls return once a kernel has brought the device down. -9999 is NVIDIA's own.
bool may_be_late(cl_int status) {
  constexpr std::array late{CL_OUT_OF_RESOURCES, CL_INVALID_COMMAND_QUEUE,
                            CL_MEM_OBJECT_ALLOCATION_FAILURE,
                            CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, -9999};
  return std::find(late.begin(), late.end(), status) != late.end();
}

void tell_unended_launches(const recording::LateError& error) {
  with_lock<Unended>([&](Unended& unended) {
    std::erase_if(unended.launches, [&](recording::Launch* launch) {
      if (launch->place.driver != this_thread().place.driver) return false;
      launch->late_error = error;
      return true;
    });
  });
}

Misuse misuse_of_groups(Driver& driver, cl_device_id device, const Range& range) {
  const auto query = driver.real.clGetDeviceInfo;
  std::uint64_t group = 1;
  for (cl_uint i = 0; i < range.dimensions; ++i) group *= range.local[i];
  const auto largest = ask<std::size_t>(query, device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  if (largest > 0 && group > largest) return {Misuse::Kind::group_too_large, group, largest};
  // Where a device may allow uneven groups, it depends on how the program was built.
  if (ask<cl_bool>(query, device, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT) != CL_FALSE ||
      ask_text(query, device, CL_DEVICE_VERSION).starts_with("OpenCL 2."))
    return {};
  for (cl_uint i = 0; i < range.dimensions && group > 0; ++i) {
    if (range.global[i] % range.local[i] != 0)
      return {Misuse::Kind::uneven_groups, range.global[i], range.local[i]};
  }
  return {};
}

}  // namespace

void expect_end_of(recording::Launch& launch) {
  with_lock<Unended>([&](Unended& unended) {
    std::erase_if(unended.launches, [](const auto* earlier) { return earlier->has_ended != 0; });
    unended.launches.push_back(&launch);
  });
}

void examine_launch(Driver& driver, cl_command_queue queue, cl_kernel kernel, const Range& range,
                    cl_int status) {
  if (status == CL_INVALID_KERNEL_ARGS) {
    if (const auto index = first_unset_argument(kernel))
      next_misuse = {Misuse::Kind::unset_argument, *index};
  } else if (status == CL_INVALID_WORK_GROUP_SIZE && range.local != nullptr &&
             range.global != nullptr) {
    auto* device = ask<cl_device_id>(driver.real.clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
    next_misuse = misuse_of_groups(driver, device, range);
  }
}

void examine_buffer(Driver& driver, cl_context context, std::size_t size) {
  const auto& real = driver.real;
  std::array<cl_device_id, 256> devices{};
  real.clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices.data(), nullptr);
  cl_ulong largest = 0;
  for (auto* device : devices) {
    if (device == nullptr) break;
    largest = std::max(largest,
                       ask<cl_ulong>(real.clGetDeviceInfo, device, CL_DEVICE_MAX_MEM_ALLOC_SIZE));
  }
  if (largest > 0 && size > largest) next_misuse = {Misuse::Kind::buffer_too_large, size, largest};
}

void note_failure(const recording::CallName& call, cl_int status, cl_kernel kernel) {
  const auto misuse = std::exchange(next_misuse, {});
  if (may_be_late(status)) tell_unended_launches({call, status});
  const auto name = kernel != nullptr ? name_of(kernel) : recording::ShortName();
  auto& failures = board().failures;
  for (auto& known : failures) {
    if (known.count == 0 || known.status != status || known.call.view() != call.view() ||
        known.kernel.view() != name.view() || known.misuse.kind != misuse.kind)
      continue;
    ++known.count;
    return;
  }
  const auto position = board().failures_seen++;
  if (position >= failures.size()) return;
  auto& added = failures.at(position);
  std::tie(added.call, added.kernel, added.status, added.place, added.misuse) =
      std::tie(call, name, status, this_thread().place, misuse);
  added.may_be_late = may_be_late(status);
  added.count = 1;
}

}  // namespace clprobe::recorder

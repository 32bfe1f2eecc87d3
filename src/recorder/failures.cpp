#include "recorder/failures.hpp"

#include <tuple>
#include <utility>

#include "recorder/folder.hpp"
#include "recorder/native.hpp"

namespace clprobe::recorder {
namespace {

using recording::Progress;

struct Unended {
  std::vector<recording::Launch*> launches;
};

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

struct Noting {
  bool awaits_exit = false;
};

// A script may fail for another reason, after one of its programs has coped with an error.
void note_exit(int status) {
  for (auto& call : board().failures.calls) {
    if (status == 0 && call.process == native::process_id()) call.has_process_succeeded = true;
  }
}

bool starts_with_any(std::string_view call, std::initializer_list<std::string_view> starts) {
  return std::any_of(starts.begin(), starts.end(), [&](auto one) { return call.starts_with(one); });
}

// Programs expect queries and clean-up to fail, unless the arguments show a mistake.
Progress what_overcomes(std::string_view call, const recording::Diagnosis& diagnosis) {
  if (const auto own = progress_of(call); own != Progress::none) return own;
  const bool is_optional = starts_with_any(call, {"clGet", "clRetain", "clRelease"});
  return is_optional && !diagnosis.has_condition() ? Progress::none : Progress::work;
}

recording::FailedCall& place_for(const recording::FailedCall& call) {
  const auto key = [](const recording::FailedCall& one) {
    return std::tuple(one.call.view(), one.kernel.view(), one.status, one.diagnosis.kind,
                      one.diagnosis.condition, one.has_released_handle);
  };
  auto& failures = board().failures;
  for (auto& known : failures.calls) {
    if (known.count > 0 && key(known) == key(call)) return known;
  }
  auto& taken = failures.calls.at(
      std::min<std::uint64_t>(failures.places_taken++, failures.calls.size() - 1));
  taken.count = 0;
  return taken;
}

}  // namespace

void expect_end_of(recording::Launch& launch) {
  with_lock<Unended>([&](Unended& unended) {
    std::erase_if(unended.launches, [](const auto* earlier) { return earlier->has_ended != 0; });
    unended.launches.push_back(&launch);
  });
}

Progress progress_of(std::string_view call) {
  if (call == "clGetDeviceIDs") return Progress::choice;
  if (call == "clEnqueueNDRangeKernel" || call == "clEnqueueTask") return Progress::launch;
  const bool only_tidies = starts_with_any(
      call, {"clEnqueueUnmap", "clEnqueueSVMUnmap", "clEnqueueSVMFree", "clEnqueueRelease",
             "clEnqueueMarker", "clEnqueueBarrier", "clEnqueueWait"});
  return !only_tidies &&
                 starts_with_any(call, {"clCreate", "clBuild", "clCompile", "clLink", "clEnqueue"})
             ? Progress::work
             : Progress::none;
}

void note_progress(Progress progress) {
  if (progress == Progress::none) return;
  auto& failures = board().failures;
  const auto seen = failures.seen.load(std::memory_order_relaxed);
  // Threads that only read it do not slow each other down.
  auto& before = failures.seen_before[static_cast<std::size_t>(progress)];
  if (before.load(std::memory_order_relaxed) < seen) before = seen;
}

void note_failure(const recording::CallName& call, cl_kernel kernel, Examination& examination,
                  bool has_released_handle) {
  // A device that has gone down may refuse anything.
  static std::atomic<bool> may_be_down;
  const auto status = examination.status;
  if (may_be_late(status)) {
    may_be_down = true;
    tell_unended_launches({call, status});
  }
  if (may_be_down || has_released_handle) examination.leave_open();
  const auto diagnosis = examination.diagnosis();
  recording::FailedCall failed{
      .call = call,
      .kernel = kernel != nullptr ? name_of(kernel) : recording::ShortName(),
      .status = status,
      .place = examination.place().value_or(this_thread().place),
      .diagnosis = diagnosis,
      .overcome_by = what_overcomes(call.view(), diagnosis),
      .may_be_late = may_be_late(status),
      .has_released_handle = has_released_handle,
      .process = native::process_id(),
      .time = std::chrono::steady_clock::now()};
  with_lock<Noting>([&](Noting& noting) {
    if (!std::exchange(noting.awaits_exit, true)) native::call_at_exit(note_exit);
    auto& place = place_for(failed);
    failed.number = ++board().failures.seen;
    failed.count = place.count + 1;
    place = failed;
  });
}

}  // namespace clprobe::recorder

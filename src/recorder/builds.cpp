#include "recorder/builds.hpp"

#include <map>

#include "recorder/conditions.hpp"
#include "recorder/devices.hpp"
#include "recorder/folder.hpp"
#include "recorder/ledger.hpp"
#include "recorder/places.hpp"
#include "recorder/programs.hpp"

namespace clprobe::recorder {
namespace {

struct BuildCounts {
  std::map<std::pair<std::uint64_t, cl_device_id>, std::uint64_t> by_source;
};

bool is_usable(cl_program program) {
  const auto standing = standing_of(Object(program));
  return standing == Standing::held || standing == Standing::kept;
}

void count_build(std::uint64_t nanoseconds, std::uint64_t times) {
  auto& profile = board().profile;
  for (auto* activity : {&profile.builds, times > 1 ? &profile.rebuilds : nullptr}) {
    if (activity == nullptr) continue;
    ++activity->count;
    activity->nanoseconds += nanoseconds;
  }
  if (times > profile.most_builds_of_one) profile.most_builds_of_one = times;
}

void keep(const recording::FailedBuild& build, std::string_view log) {
  constexpr std::size_t longest_log = 1U << 20U;
  std::string content(reinterpret_cast<const char*>(&build), sizeof build);
  content += log.substr(0, longest_log);
  // A program that tunes itself may fail thousands of times, and then die of the last.
  const auto name = std::to_string(build.position % recording::failed_builds_kept) +
                    recording::failed_build_suffix;
  discard_file(name);
  save_file(name, content);
}

}  // namespace

BuildCall::BuildCall(Driver& driver, cl_program program, cl_uint count, const cl_device_id* devices)
    : driver_(driver) {
  if (is_usable(program)) {
    // The driver's own list, since the call's may hold anything.
    devices_ = ask_list<cl_device_id>(driver.real.clGetProgramInfo, program, CL_PROGRAM_DEVICES);
    source_ = hash_of_saved(program);
  }
  std::erase_if(devices_, [&](cl_device_id device) {
    return device == nullptr ||
           (devices != nullptr && std::find(devices, devices + count, device) == devices + count);
  });
  if (!devices_.empty()) this_thread().place = place_of(driver, devices_.front());
  this_thread().building = source_;
  start_ = std::chrono::steady_clock::now();
}

void BuildCall::end(cl_program program, cl_int status) const {
  const std::chrono::nanoseconds time = std::chrono::steady_clock::now() - start_;
  auto& thread = this_thread();
  thread.building = 0;
  const auto times = source_ == 0 || devices_.empty() ? 1 : with_lock<BuildCounts>([&](auto& all) {
    return ++all.by_source[{source_, devices_.front()}];
  });
  count_build(time.count(), times);
  if (status != CL_SUCCESS && !recording::is_failure_to_build(status)) return;
  const auto query = driver_.real.clGetProgramBuildInfo;
  const auto devices =
      devices_.empty() && program != nullptr && status == CL_LINK_PROGRAM_FAILURE
          ? ask_list<cl_device_id>(driver_.real.clGetProgramInfo, program, CL_PROGRAM_DEVICES)
          : devices_;
  // With a callback, a failed build may return success.
  auto failed = std::find_if(devices.begin(), devices.end(), [&](cl_device_id device) {
    return ask<cl_build_status>(query, program, device, CL_PROGRAM_BUILD_STATUS) == CL_BUILD_ERROR;
  });
  if (failed == devices.end() && status == CL_SUCCESS) return;
  if (failed == devices.end()) failed = devices.begin();
  const bool has_device = failed != devices.end();
  const auto position = board().builds_failed++;
  keep({.program = source_,
        .position = position,
        .launches_before = board().profile.kernels.count,
        .builds_before = board().profile.builds.count - position - 1,
        .place = has_device ? place_of(driver_, *failed) : thread.place,
        .call = thread.call,
        .status = status != CL_SUCCESS ? status : CL_BUILD_PROGRAM_FAILURE},
       has_device ? ask_text(query, program, *failed, CL_PROGRAM_BUILD_LOG) : "");
}

}  // namespace clprobe::recorder

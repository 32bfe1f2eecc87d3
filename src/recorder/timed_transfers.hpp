#pragma once

#include "recorder/calls.hpp"
#include "recorder/folder.hpp"
#include "recorder/timing.hpp"

namespace clprobe::recorder {

// What moves data between the host and a device.
template <auto Member>
inline constexpr bool is_timed_transfer =
    is_among<Member, &cl_icd_dispatch::clEnqueueReadBuffer, &cl_icd_dispatch::clEnqueueWriteBuffer,
             &cl_icd_dispatch::clEnqueueReadBufferRect, &cl_icd_dispatch::clEnqueueWriteBufferRect,
             &cl_icd_dispatch::clEnqueueReadImage, &cl_icd_dispatch::clEnqueueWriteImage,
             &cl_icd_dispatch::clEnqueueMapBuffer, &cl_icd_dispatch::clEnqueueMapImage,
             &cl_icd_dispatch::clEnqueueUnmapMemObject>;

// After these, commands may have ended. A callback has no use for them.
template <auto Member>
inline constexpr bool ends_commands =
    is_among<Member, &cl_icd_dispatch::clFinish, &cl_icd_dispatch::clWaitForEvents,
             &cl_icd_dispatch::clReleaseCommandQueue>;

template <auto Member, class Third>
auto timed_transfer(Driver& driver, cl_command_queue queue, cl_mem memory, Third third,
                    auto... rest) {
  static Sampler sampler;
  std::size_t size = 0;
  const auto look = [&]<class T>(T argument) {
    if constexpr (std::is_same_v<T, std::size_t>) size = argument;
  };
  (look(rest), ...);
  TimedCommand timed(driver, sampler.next_weight(size));
  const auto with_event = [&]<class T>(T argument) {
    if constexpr (std::is_same_v<T, cl_event*>) argument = timed.event(argument);
    return argument;
  };
  const auto result = (driver.real.*Member)(queue, memory, third, with_event(rest)...);
  if constexpr (std::is_pointer_v<decltype(result)>) {
    if (result == nullptr) return result;
  } else if (result != CL_SUCCESS) {
    return result;
  }
  timed.hand_over();
  timed.add_to(queue, board().profile.transfers);
  if constexpr (std::is_same_v<Third, cl_bool>) {
    if (third != CL_FALSE) {
      collect_times(driver);
      ++board().waits;
    }
  }
  return result;
}

}  // namespace clprobe::recorder

#pragma once

#include <functional>

#include "recorder/kernels.hpp"

namespace clprobe::recorder {

// The last three arguments of an enqueue.
struct Events {
  cl_uint count;
  const cl_event* wait_list;
  cl_event* result;
};

struct Enqueued {
  cl_int status;
  recording::Launch* entry = nullptr;
};

// Enqueues a launch between commands that read its memory into a file. It waits for none of them.
Enqueued enqueue_recorded(Driver& driver, cl_command_queue queue, WantedLaunch& wanted,
                          const Events& events,
                          const std::function<cl_int(const Events&)>& enqueue);

// Gives a launch that has a gap its entry. Null if there is no room even for that.
recording::Launch* record_gap(Driver& driver, cl_command_queue queue, WantedLaunch& wanted);

}  // namespace clprobe::recorder

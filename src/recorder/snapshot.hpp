#pragma once

#include <functional>

#include "recorder/objects.hpp"

namespace clprobe::recorder {

// The last three arguments of an enqueue.
struct Events {
  cl_uint count;
  const cl_event* wait_list;
  cl_event* result;
};

// Enqueues a launch between commands that read its memory into a file. It waits for none of them.
cl_int enqueue_recorded(Driver& driver, cl_command_queue queue, WantedLaunch& wanted,
                        const Events& events, const std::function<cl_int(const Events&)>& enqueue);

}  // namespace clprobe::recorder

#pragma once

#include <functional>

#include "recorder/layout.hpp"

namespace clprobe::recorder {

// The last three arguments of an enqueue.
struct Events {
  cl_uint count;
  const cl_event* wait_list;
  cl_event* result;
};

using Enqueue = std::function<cl_int(const Events&)>;

// An argument whose bytes an earlier launch of the same command leaves.
struct Feed {
  std::size_t argument;
  const WantedLaunch* earlier;
  std::size_t its_argument;
};

struct Snapshot {
  WantedLaunch* wanted;
  Layout layout;
  std::vector<Feed> feeds;
};

// Enqueues a command between others that read the memory of its launches into files, and gives the
// launches their entries. It waits for none of them.
cl_int enqueue_recorded(Driver& driver, cl_command_queue queue, const std::vector<Snapshot>& all,
                        const Events& events, const Enqueue& enqueue);

}  // namespace clprobe::recorder

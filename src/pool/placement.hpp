#pragma once

#include <list>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "pool/task.hpp"

// Which task goes where next. Within the tasks' needs, it decides only how long a run takes.
namespace clprobe {

// The place of one worker.
struct Slot {
  std::size_t device = 0;
  bool has_worker = false;
  Wear wear = Wear::none;
  std::set<std::string> ids;       // of the jobs that its worker has run
  std::set<std::size_t> programs;  // that it has built
  std::optional<Task> task;        // under way
  bool is_new = false;             // that task has to start the worker
  Wear wear_before = Wear::none;   // that task
  bool had_company = false;        // on its device, during that task
  bool is_for_sleepers = false;

  // It has been started ahead, for a task that needs a fresh worker.
  bool is_spare() const { return has_worker && wear == Wear::none; }
  // Whether its present worker will do.
  bool suits(const Task& wanted) const;
};

// By falling priority.
using TaskQueue = std::list<Task>;

struct Placement {
  std::size_t slot;
  TaskQueue::iterator task;
};

// How many workers a device has room for, by its number. One that is not listed has room for all.
using Room = std::map<std::size_t, std::size_t>;

struct Capacity {
  std::size_t cores = SIZE_MAX;  // for tasks that do not sleep
  Room room;
};

// How long things have taken so far.
struct Pace {
  struct Average {
    double seconds = 0;
    std::size_t count = 0;

    double value() const { return count == 0 ? 0 : seconds / static_cast<double>(count); }
  };
  Average start;                 // of a worker, with its first task
  std::map<Wear, Average> task;  // by the wear that it leaves

  void add(const Slot& slot, const Task& done, double seconds);
};

// None if nothing can start now. Something always can if all slots are idle.
std::optional<Placement> next_placement(TaskQueue& queue, const std::vector<Slot>& slots,
                                        const Capacity& capacity = {}, const Pace& pace = {});

}  // namespace clprobe

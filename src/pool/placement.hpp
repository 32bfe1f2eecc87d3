#pragma once

#include <list>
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
  bool is_for_sleepers = false;

  // Whether its present worker will do.
  bool suits(const Task& wanted) const;
};

// By falling priority.
using TaskQueue = std::list<Task>;

struct Placement {
  std::size_t slot;
  TaskQueue::iterator task;
};

// None if nothing can start now. Something always can if all slots are idle.
std::optional<Placement> next_placement(TaskQueue& queue, const std::vector<Slot>& slots);

}  // namespace clprobe

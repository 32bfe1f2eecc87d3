#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>

#include "worker/job.hpp"

namespace clprobe {

// How much of a failure the past of a worker could be blamed for, in rising order. Starting a
// worker can take seconds, so each goes on for as long as some task tolerates its wear.
enum class Wear : std::uint8_t { unstarted, none, light, ordinary, misused, damaged, spent };

// What a task needs of its worker, and does to it.
struct Constraints {
  Wear tolerates = Wear::ordinary;
  Wear leaves = Wear::ordinary;
  std::set<std::string> avoids;  // the ids of jobs that its worker must not have run
  bool exclusive = false;        // nothing else runs meanwhile
  bool sole_worker = false;      // no other worker has its device open
};

// What has come of a task.
struct Completion {
  Observation seen;
  Wear wear_before = Wear::none;
  History history_before;
  bool left_healthy = false;  // its worker lives, and has passed any health check
  std::size_t slot = 0;
};

// A job, and how the pool is to place it.
struct Task {
  std::size_t device = 0;
  Job job;
  int priority = 0;  // the higher goes first
  int urgency = 0;   // the same, even if that costs a worker's start or breaks off a program
  Constraints needs;
  History replay;                   // jobs for its worker to run first, whatever becomes of them
  std::optional<std::size_t> slot;  // to run next where an earlier task has run

  // Tasks of one program prefer the worker that has built it.
  std::optional<std::size_t> program;
  bool builds_slowly = false;  // so no second worker should build its program
  bool sleeps = false;         // it needs no core
  bool yields = false;         // it waits until the ordinary tasks before it have started

  // No two callbacks of a pool run at once. They may submit tasks.
  std::function<bool(Job&)> on_start;  // may still change the job, or drop the task with false
  std::function<void(Completion)> on_end;
};

}  // namespace clprobe

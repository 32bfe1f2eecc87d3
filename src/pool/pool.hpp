#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>

#include "pool/placement.hpp"
#include "pool/worker.hpp"

namespace clprobe {

struct PoolSettings {
  std::size_t workers = 1;  // at work at once
  // Whether there may be more that need no core: one for tasks that sleep, spares, and used ones
  // that are kept for later tasks.
  bool keeps_idle_workers = false;
  // After a failure or damage a worker goes on only if this does not fail. On some drivers one
  // fault spoils every later call, which would blame innocent jobs.
  std::optional<Job> health_check;
  // Spares start ahead with this job.
  std::optional<Job> spare;
  Room room;
  std::size_t slots = 0;  // for workers that take turns, if more than can be at work
};

// Runs jobs in workers, and says what was observed. It knows nothing of what the jobs are for.
class Pool {
 public:
  using WorkerMaker = std::function<std::unique_ptr<Worker>(std::size_t device)>;

  explicit Pool(WorkerMaker make_worker) : make_worker_(std::move(make_worker)) {}

  // At any time, and from any thread.
  void submit(Task task);
  // Works until no task is queued or under way, and ends the workers. Throws Interrupted.
  void run(PoolSettings settings);
  // The same, but it also stays open for as long as `caller` runs, whose threads may await().
  void run_beside(const PoolSettings& settings, const std::function<void()>& caller);
  // Submits the task, and waits for it. None if its on_start drops it. Throws Interrupted.
  std::optional<Observation> await(Task task);
  // Whether a job that got no context beside other workers has got one without them. The device
  // has had only one worker since.
  bool is_unshareable(std::size_t device) const;

 private:
  void serve(std::size_t index);
  Room present_room() const;
  void make_room(std::size_t index, std::size_t most);
  void start_tasks();
  void start_spares();
  std::size_t spares_wanted() const;
  void start(std::size_t index, Task task);
  void complete(Task task, Completion completion, bool had_company);
  Completion carry_out(Worker& worker, const Task& task) const;
  bool is_idle() const;

  WorkerMaker make_worker_;
  PoolSettings settings_;

  mutable std::recursive_mutex mutex_;  // guards all below, and is held during callbacks
  std::condition_variable_any changed_;
  TaskQueue queue_;
  std::vector<Slot> slots_;
  std::vector<std::unique_ptr<Worker>> workers_;  // by slot, whose thread has it during a task
  std::set<std::size_t> unshareable_;
  Pace pace_;
  bool stopping_ = false;
  bool is_held_open_ = false;
};

}  // namespace clprobe

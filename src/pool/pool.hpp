#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>

#include "pool/placement.hpp"
#include "pool/worker.hpp"

namespace clprobe {

struct PoolSettings {
  std::size_t workers = 1;
  // One more, only for tasks that sleep, so that they leave no core idle.
  bool has_sleeping_worker = false;
  // After a failure or damage a worker goes on only if this does not fail. On some drivers one
  // fault spoils every later call, which would blame innocent jobs.
  std::optional<Job> health_check;
};

// Runs jobs in workers, and says what was observed. It knows nothing of what the jobs are for.
class Pool {
 public:
  using WorkerMaker = std::function<std::unique_ptr<Worker>(std::size_t device)>;

  Pool(WorkerMaker make_worker, PoolSettings settings);

  // At any time, and from any thread.
  void submit(Task task);
  // Works until no task is queued or under way, and ends the workers. Throws Interrupted.
  void run();

 private:
  void serve(std::size_t index);
  void start_tasks();
  Completion carry_out(Worker& worker, const Task& task) const;
  bool is_idle() const;

  WorkerMaker make_worker_;
  PoolSettings settings_;

  std::recursive_mutex mutex_;  // guards all below, and is held during callbacks
  std::condition_variable_any changed_;
  TaskQueue queue_;
  std::vector<Slot> slots_;
  bool stopping_ = false;
};

}  // namespace clprobe

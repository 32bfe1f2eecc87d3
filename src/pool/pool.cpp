#include "pool/pool.hpp"

#include <algorithm>

#include "os/parallel.hpp"

namespace clprobe {
namespace {

// Bounds what a worker, its driver and its history can pile up.
constexpr std::size_t most_jobs_of_a_worker = 4096;

}  // namespace

Pool::Pool(WorkerMaker make_worker, PoolSettings settings)
    : make_worker_(std::move(make_worker)), settings_(std::move(settings)) {}

void Pool::submit(Task task) {
  const std::lock_guard lock(mutex_);
  const auto goes_later = [&](const Task& other) { return other.priority < task.priority; };
  queue_.insert(std::find_if(queue_.begin(), queue_.end(), goes_later), std::move(task));
  changed_.notify_all();
}

void Pool::run() {
  slots_.assign(settings_.workers, {});
  if (settings_.has_sleeping_worker) slots_.push_back({.is_for_sleepers = true});
  stopping_ = false;
  os::in_parallel(slots_.size(), slots_.size(), [&](std::size_t index) {
    try {
      serve(index);
    } catch (...) {
      const std::lock_guard lock(mutex_);
      stopping_ = true;
      changed_.notify_all();
      throw;
    }
  });
}

bool Pool::is_idle() const {
  return std::none_of(slots_.begin(), slots_.end(),
                      [](const Slot& slot) { return slot.task.has_value(); });
}

void Pool::start_tasks() {
  while (const auto placement = next_placement(queue_, slots_)) {
    auto task = std::move(*placement->task);
    queue_.erase(placement->task);
    if (task.on_start && !task.on_start(task.job)) continue;
    auto& slot = slots_[placement->slot];
    if (!slot.suits(task)) slot = {.device = task.device, .is_for_sleepers = slot.is_for_sleepers};
    slot.is_new = !std::exchange(slot.has_worker, true);
    slot.wear_before = std::exchange(slot.wear, std::max(slot.wear, task.needs.leaves));
    slot.ids.insert(task.job.id);
    if (task.program) slot.programs.insert(*task.program);
    slot.task = std::move(task);
    changed_.notify_all();
  }
}

Completion Pool::carry_out(Worker& worker, const Task& task) const {
  for (const auto& job : task.replay) worker.run(*job);
  Completion completion{.history_before = worker.history()};
  completion.seen = worker.run(task.job);
  const bool is_doubtful = completion.seen.failure || task.needs.leaves == Wear::damaged;
  completion.left_healthy =
      !worker.history().empty() &&
      (!is_doubtful || !settings_.health_check || !worker.run(*settings_.health_check).failure);
  return completion;
}

void Pool::serve(std::size_t index) {
  std::unique_ptr<Worker> worker;
  std::unique_lock lock(mutex_);
  auto& slot = slots_[index];
  while (!stopping_) {
    start_tasks();
    if (!slot.task) {
      stopping_ = is_idle();
      stopping_ ? changed_.notify_all() : changed_.wait(lock);
      continue;
    }
    lock.unlock();
    // The old one goes first: some devices allow only one process at a time.
    if (slot.is_new) worker.reset();
    if (!worker) worker = make_worker_(slot.device);
    auto completion = carry_out(*worker, *slot.task);
    const auto jobs_run = worker->history().size();
    if (!completion.left_healthy || slot.wear == Wear::spent || jobs_run >= most_jobs_of_a_worker)
      worker.reset();
    lock.lock();

    completion.slot = index;
    completion.wear_before = slot.wear_before;
    slot.has_worker = worker != nullptr;
    if (jobs_run <= completion.history_before.size()) slot.programs.clear();
    const auto task = std::exchange(slot.task, std::nullopt);
    if (task && task->on_end) task->on_end(std::move(completion));
  }
}

}  // namespace clprobe

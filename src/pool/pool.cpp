#include "pool/pool.hpp"

#include <algorithm>
#include <chrono>

#include "os/parallel.hpp"

namespace clprobe {
namespace {

// Bounds what a worker, its driver and its history can pile up.
constexpr std::size_t most_jobs_of_a_worker = 4096;

// Only a few, since on some drivers each new context holds up the other workers.
std::size_t most_spares(const PoolSettings& settings) {
  return settings.keeps_idle_workers ? settings.workers / 4 : 0;
}

// As on a device that serves one process at a time.
bool got_no_context(const Observation& seen) {
  if (seen.obstacle) return seen.obstacle->kind == Obstacle::Kind::busy;
  return seen.failure && (seen.is(Failure::Kind::refusal) || seen.is(Failure::Kind::hang)) &&
         seen.failure->call == cl::CreateContext.name;
}

}  // namespace

void Pool::submit(Task task) {
  const std::lock_guard lock(mutex_);
  const auto goes_later = [&](const Task& other) { return other.priority < task.priority; };
  queue_.insert(std::find_if(queue_.begin(), queue_.end(), goes_later), std::move(task));
  changed_.notify_all();
}

bool Pool::is_unshareable(std::size_t device) const {
  const std::lock_guard lock(mutex_);
  return unshareable_.contains(device);
}

void Pool::run(PoolSettings settings) {
  settings_ = std::move(settings);
  slots_.assign(std::max(settings_.workers, settings_.slots), {});
  if (settings_.keeps_idle_workers) {
    slots_.resize(settings_.workers + std::max<std::size_t>(most_spares(settings_) + 1, 2));
    slots_.push_back({.is_for_sleepers = true});
  }
  workers_.resize(slots_.size());
  os::in_parallel(slots_.size(), slots_.size(), [&](std::size_t index) {
    try {
      serve(index);
    } catch (...) {
      const std::lock_guard lock(mutex_);
      workers_[index].reset();
      stopping_ = true;
      changed_.notify_all();
      throw;
    }
  });
}

void Pool::run_beside(const PoolSettings& settings, const std::function<void()>& caller) {
  stopping_ = false;
  queue_.clear();
  is_held_open_ = true;
  const auto let_go = [this](Pool* /*self*/) {
    const std::lock_guard lock(mutex_);
    is_held_open_ = false;
    changed_.notify_all();
  };
  os::in_parallel(2, 2, [&](std::size_t side) {
    if (side == 0) return run(settings);
    const std::unique_ptr<Pool, decltype(let_go)> hold(this, let_go);
    caller();
  });
}

std::optional<Observation> Pool::await(Task task) {
  struct Ending {
    bool has_come = false;
    std::optional<Observation> seen;
  };
  // Shared, since a task may end after an interrupt has ended the wait.
  const auto ending = std::make_shared<Ending>();
  const auto end_with = [this, ending](std::optional<Observation> seen) {
    *ending = {true, std::move(seen)};
    changed_.notify_all();
  };
  task.on_start = [end_with, own = std::move(task.on_start)](Job& job) {
    const bool starts = !own || own(job);
    if (!starts) end_with(std::nullopt);
    return starts;
  };
  task.on_end = [end_with, own = std::move(task.on_end)](Completion completion) {
    if (own) own(completion);
    end_with(std::move(completion.seen));
  };
  submit(std::move(task));
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return ending->has_come || stopping_; });
  if (!ending->has_come) throw Interrupted();
  return std::move(ending->seen);
}

bool Pool::is_idle() const {
  return std::none_of(slots_.begin(), slots_.end(),
                      [](const Slot& slot) { return slot.task.has_value(); });
}

Room Pool::present_room() const {
  auto room = settings_.room;
  for (const auto device : unshareable_) room[device] = 1;
  for (const auto& task : queue_) {
    if (task.needs.sole_worker) room[task.device] = 1;
  }
  for (const auto& slot : slots_) {
    if (slot.task && slot.task->needs.sole_worker) room[slot.device] = 1;
  }
  return room;
}

// Ends idle workers until the device of this slot has at most `most`, and notes who has company.
void Pool::make_room(std::size_t index, std::size_t most) {
  const auto is_there = [&](const Slot& slot) {
    return slot.has_worker && slot.device == slots_[index].device;
  };
  const auto count = [&]() -> std::size_t {
    return std::count_if(slots_.begin(), slots_.end(), is_there);
  };
  for (std::size_t i = 0; i < slots_.size() && count() > most; ++i) {
    if (!is_there(slots_[i]) || slots_[i].task) continue;
    workers_[i].reset();
    slots_[i].has_worker = false;
  }
  const bool is_shared = count() > 1;
  for (auto& slot : slots_) slot.had_company |= is_shared && is_there(slot);
}

void Pool::start_tasks() {
  while (const auto placement =
             next_placement(queue_, slots_, {settings_.workers, present_room()}, pace_)) {
    auto task = std::move(*placement->task);
    queue_.erase(placement->task);
    if (!task.on_start || task.on_start(task.job)) start(placement->slot, std::move(task));
  }
  start_spares();
}

std::size_t Pool::spares_wanted() const {
  const std::size_t needy = std::count_if(queue_.begin(), queue_.end(), [](const Task& task) {
    return task.needs.tolerates == Wear::none || task.needs.tolerates == Wear::light;
  });
  // At the very end they would only hold up the tasks that run alone.
  const bool is_early = queue_.size() > 2 * settings_.workers;
  return std::min(is_early ? SIZE_MAX : needy, most_spares(settings_));
}

// Empty slots prepare for the tasks that need a fresh worker.
void Pool::start_spares() {
  const auto spare = settings_.spare;
  if (!spare || queue_.empty()) return;
  const auto runs_alone = [](const Slot& slot) { return slot.task && slot.task->needs.exclusive; };
  if (std::any_of(slots_.begin(), slots_.end(), runs_alone)) return;
  const auto device = queue_.front().device;
  if (present_room().try_emplace(device, slots_.size()).first->second < slots_.size()) return;
  const auto give_up_on_failure = [this](const Completion& completion) {
    if (!completion.seen.passed()) settings_.spare.reset();
  };
  const auto wanted = spares_wanted();
  std::size_t spares = std::count_if(slots_.begin(), slots_.end(), std::mem_fn(&Slot::is_spare));
  for (std::size_t i = 0; i < slots_.size() && spares < wanted; ++i) {
    if (slots_[i].has_worker || slots_[i].task || slots_[i].is_for_sleepers) continue;
    start(i, {.device = device,
              .job = *spare,
              .needs = {Wear::none, Wear::none},
              .on_end = give_up_on_failure});
    ++spares;
  }
}

void Pool::start(std::size_t index, Task task) {
  auto& slot = slots_[index];
  if (!slot.suits(task)) slot = {.device = task.device, .is_for_sleepers = slot.is_for_sleepers};
  slot.is_new = !std::exchange(slot.has_worker, true);
  slot.wear_before = std::exchange(slot.wear, std::max(slot.wear, task.needs.leaves));
  if (!slot.is_spare()) slot.ids.insert(task.job.id);
  if (task.program) slot.programs.insert(*task.program);
  slot.task = std::move(task);
  slot.had_company = false;
  make_room(index, present_room().try_emplace(slot.device, slots_.size()).first->second);
  changed_.notify_all();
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

void Pool::complete(Task task, Completion completion, bool had_company) {
  const bool is_shut_out = got_no_context(completion.seen);
  if (is_shut_out && had_company) {
    task.needs.sole_worker = true;
    return submit(std::move(task));
  }
  if (task.needs.sole_worker && !is_shut_out) unshareable_.insert(task.device);
  if (task.on_end) task.on_end(std::move(completion));
}

void Pool::serve(std::size_t index) {
  auto& worker = workers_[index];
  std::unique_lock lock(mutex_);
  auto& slot = slots_[index];
  while (!stopping_) {
    start_tasks();
    if (!slot.task) {
      stopping_ = is_idle() && !is_held_open_;
      stopping_ ? changed_.notify_all() : changed_.wait(lock);
      continue;
    }
    lock.unlock();
    const auto start = std::chrono::steady_clock::now();
    // The old one goes first, to make room.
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
    auto task = std::exchange(slot.task, std::nullopt).value();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    pace_.add(slot, task, taken.count());
    complete(std::move(task), std::move(completion), slot.had_company);
  }
  const auto last_worker = std::move(worker);
  lock.unlock();
}

}  // namespace clprobe

#pragma once

#include <atomic>
#include <deque>

#include "pool/journal.hpp"
#include "pool/pool.hpp"

namespace clprobe {

struct DeviceSettings {
  std::size_t jobs = 1;  // at once, on all devices together
  // Whether the user has left that number to clprobe. Then idle workers are kept beside those at
  // work, and a GPU gets no more workers than its memory has room for.
  bool is_automatic = false;
  std::function<std::unique_ptr<Worker>(const Target&)> make_worker = [](const Target& target) {
    return std::make_unique<ProcessWorker>(target);
  };
  Journal* journal = nullptr;  // names each job while it runs
};

// The one owner of workers, with the rules that keep a machine safe. All devices are added first.
// Then the tasks are either submitted and run, or awaited from within open_for().
class Devices {
 public:
  explicit Devices(DeviceSettings settings);

  // Both return the number that tasks know it by, counting from 0.
  std::size_t add(Target target);
  // The same hardware, under a setting of its driver.
  std::size_t add_variant(std::size_t device, os::EnvironmentChange setting);

  const Target& target(std::size_t device) const { return entries_.at(device).target; }
  bool is_gpu(std::size_t device) const;
  // How many workers it can take at once, as far as is known yet.
  std::size_t room(std::size_t device) const;
  // Whether it has given a context to only one process at a time.
  bool is_unshareable(std::size_t device) const { return pool_.is_unshareable(device); }
  // Whether it is a GPU that an awaited task has hung, under any setting.
  bool is_hung(std::size_t device) const { return entries_[entries_.at(device).hardware].is_hung; }

  // The devices share the workers, and the tasks' callbacks decide what follows a hang.
  void submit(Task task) { pool_.submit(std::move(task)); }
  // Until no task is left. See PoolSettings for the two jobs. False after an interrupt.
  bool run(std::optional<Job> health_check, std::optional<Job> spare);

  // While `work` runs, each device keeps its own workers, and so the programs that they have built.
  // A worker starts with its first task. False after an interrupt.
  bool open_for(const std::function<void()>& work, std::size_t workers_each = 1);
  // For any thread of `work`. The task's slot, by default 0, counts among its device's workers. One
  // that tolerates only Wear::unstarted gets a fresh worker. A hung GPU runs no more tasks: they
  // get Obstacle::Kind::hung_gpu. Throws Interrupted, which open_for() catches.
  Observation await(Task task);

 private:
  struct Entry {
    Target target;
    std::size_t hardware = 0;  // the device that it is a variant of, or itself
    std::atomic<bool> is_hung = false;
  };

  std::optional<std::size_t> memory_cap(std::size_t device) const;
  PoolSettings pool_settings() const;

  DeviceSettings settings_;
  std::deque<Entry> entries_;
  std::size_t workers_each_ = 1;
  Pool pool_;
};

}  // namespace clprobe

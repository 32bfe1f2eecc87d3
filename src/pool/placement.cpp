#include "pool/placement.hpp"

#include <algorithm>
#include <tuple>

namespace clprobe {
namespace {

bool has_program(const Slot& slot, const Task& task) {
  return task.program && slot.programs.contains(*task.program) && slot.suits(task);
}

// How a task stands with the workers that there are.
struct Prospects {
  bool is_built = false;          // by one that suits it
  bool is_suited = false;         // by one that is meant for it
  bool can_sleep_aside = false;   // in the slot for sleepers, sooner or later
  std::size_t attending = 0;      // those at work on its device
  std::size_t serving = 0;        // those at work that could take it next
  bool is_worth_waiting = false;  // for them: they need less time for such tasks than a start takes
};

bool is_meant_for(const Slot& slot, const Task& task) {
  return (task.sleeps || !slot.is_for_sleepers) &&
         (!slot.is_spare() || task.needs.tolerates != Wear::ordinary);
}

// Whether the worker would then be of less use to others. A spare is there to be used.
bool wears_down(const Task& task, const Slot& slot) {
  return task.needs.leaves > slot.wear &&
         !(slot.is_spare() && task.needs.tolerates < Wear::ordinary) &&
         !(slot.wear == Wear::misused && task.needs.tolerates == Wear::damaged);
}

Prospects prospects_of(const Task& task, const std::vector<Slot>& slots, double work,
                       const Pace& pace) {
  Prospects prospects;
  for (const auto& slot : slots) {
    const bool could_take_it = is_meant_for(slot, task) && slot.suits(task);
    prospects.is_built |= could_take_it && has_program(slot, task);
    prospects.is_suited |= could_take_it;
    prospects.can_sleep_aside |= task.sleeps && slot.is_for_sleepers;
    if (!slot.task || slot.device != task.device) continue;
    ++prospects.attending;
    if (could_take_it && !wears_down(task, slot)) ++prospects.serving;
  }
  const auto saved = pace.start.value() * static_cast<double>(prospects.serving);
  prospects.is_worth_waiting = !task.sleeps && saved > 0 && work <= saved;
  return prospects;
}

bool may_go_to(const Task& task, const Prospects& prospects, const Slot& slot) {
  if (!is_meant_for(slot, task) && (slot.is_for_sleepers || prospects.serving > 0)) return false;
  if (task.builds_slowly && prospects.is_built && !has_program(slot, task)) return false;
  return !prospects.is_worth_waiting || (slot.suits(task) && !wears_down(task, slot));
}

// The first difference decides, and then the order of the queue.
auto preference_for(const Task& task, const Prospects& prospects, const Slot& slot,
                    bool has_work_ahead) {
  const bool keeps_worker = slot.suits(task);
  // Such a task needs a start anyway, which costs no more now than later if it ends no worker.
  const bool must_start =
      task.needs.tolerates < Wear::ordinary && !prospects.is_suited && !slot.has_worker;
  const bool costs_no_start = keeps_worker || must_start;
  const bool builds_again = prospects.is_built && !has_program(slot, task) && !task.slot;
  const bool is_fresh = !costs_no_start || slot.is_spare();
  // A worker that will soon be free is quicker than a new one.
  const auto urgency = keeps_worker || !prospects.is_suited ? task.urgency : 0;
  return std::tuple(
      !task.needs.exclusive, task.slot || (keeps_worker && slot.is_spare()),
      !prospects.can_sleep_aside, !builds_again, urgency, costs_no_start, has_program(slot, task),
      keeps_worker ? !wears_down(task, slot) : must_start,
      // The worker that makes way is none, or else the most worn of those that nothing waits for.
      costs_no_start || !has_work_ahead,
      costs_no_start || !slot.has_worker ? Wear::spent : slot.wear,
      costs_no_start ? 0 : -static_cast<int>(prospects.attending),
      // A fresh worker goes to the task that needs it most, and may serve the others after it.
      is_fresh ? -static_cast<int>(task.needs.tolerates) : 0);
}

}  // namespace

void Pace::add(const Slot& slot, const Task& done, double seconds) {
  auto& average = slot.is_new ? start : task[done.needs.leaves];
  average.seconds += seconds;
  // One that follows another in its slot is part of the same piece of work.
  if (slot.is_new || !done.slot) ++average.count;
}

bool Slot::suits(const Task& wanted) const {
  const auto is_avoided = [&](const std::string& id) { return wanted.needs.avoids.contains(id); };
  return has_worker && device == wanted.device && wear <= wanted.needs.tolerates &&
         (wanted.needs.avoids.empty() || std::none_of(ids.begin(), ids.end(), is_avoided));
}

std::optional<Placement> next_placement(TaskQueue& queue, const std::vector<Slot>& slots,
                                        const Capacity& capacity, const Pace& pace) {
  bool is_quiet = true;
  std::size_t busy_cores = 0;
  for (const auto& slot : slots) {
    if (slot.task && slot.task->needs.exclusive) return std::nullopt;
    is_quiet &= !slot.task;
    if (slot.task && !slot.is_for_sleepers && !slot.is_spare()) ++busy_cores;
  }
  std::map<Wear, double> work;
  for (const auto& task : queue) {
    const auto known = pace.task.find(task.needs.leaves);
    // No other task can follow one that spends its worker, until a new one has started.
    if (task.needs.leaves == Wear::spent) {
      work[Wear::spent] += pace.start.value();
    } else if (known != pace.task.end()) {
      work[known->first] += known->second.value();
    }
  }

  std::vector<bool> has_work_ahead;
  for (const auto& slot : slots) {
    has_work_ahead.push_back(std::any_of(
        queue.begin(), queue.end(), [&](const Task& task) { return has_program(slot, task); }));
  }

  bool has_passed_one = false;
  std::optional<Placement> best;
  decltype(preference_for(queue.front(), {}, {}, false)) best_rank;
  for (auto task = queue.begin(); task != queue.end(); ++task) {
    if (task->needs.exclusive ? !is_quiet : task->yields && has_passed_one) continue;
    has_passed_one |= task->needs.tolerates == Wear::ordinary && !task->needs.exclusive;
    const bool lacks_core = busy_cores >= capacity.cores;
    if (lacks_core && !task->sleeps) continue;
    const auto prospects = prospects_of(*task, slots, work[task->needs.leaves], pace);
    const auto most = capacity.room.find(task->device);
    if (most != capacity.room.end() && prospects.attending >= most->second) continue;
    for (std::size_t i = 0; i < slots.size(); ++i) {
      const auto& slot = slots[i];
      if (lacks_core && !slot.is_for_sleepers) continue;
      if (slot.task || !(task->slot ? task->slot == i : may_go_to(*task, prospects, slot)))
        continue;
      const auto rank = preference_for(*task, prospects, slot, has_work_ahead[i]);
      if (best && rank <= best_rank) continue;
      best = {i, task};
      best_rank = rank;
    }
  }
  return best;
}

}  // namespace clprobe

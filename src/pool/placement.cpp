#include "pool/placement.hpp"

#include <algorithm>
#include <tuple>

namespace clprobe {
namespace {

bool has_program(const Slot& slot, const Task& task) {
  return task.program && slot.programs.contains(*task.program) && slot.suits(task);
}

bool may_go_to(const Task& task, std::size_t index, const Slot& slot) {
  return task.slot ? task.slot == index : task.sleeps || !slot.is_for_sleepers;
}

}  // namespace

bool Slot::suits(const Task& wanted) const {
  const auto is_avoided = [&](const std::string& id) { return wanted.needs.avoids.contains(id); };
  return has_worker && device == wanted.device && wear <= wanted.needs.tolerates &&
         (wanted.needs.avoids.empty() || std::none_of(ids.begin(), ids.end(), is_avoided));
}

std::optional<Placement> next_placement(TaskQueue& queue, const std::vector<Slot>& slots) {
  const auto count = [&](auto test) { return std::count_if(slots.begin(), slots.end(), test); };
  if (count([](const Slot& one) { return one.task && one.task->needs.exclusive; }) > 0) return {};
  const bool is_quiet = count([](const Slot& one) { return one.task.has_value(); }) == 0;

  std::optional<Placement> best;
  std::tuple<bool, bool, bool, bool, bool, bool, std::ptrdiff_t, int> best_rank;
  for (auto task = queue.begin(); task != queue.end(); ++task) {
    if (task->needs.exclusive && !is_quiet) continue;
    const bool is_built = count([&](const Slot& one) { return has_program(one, *task); }) > 0;
    const auto attending =
        count([&](const Slot& one) { return one.task && one.device == task->device; });
    for (std::size_t i = 0; i < slots.size(); ++i) {
      const auto& slot = slots[i];
      if (slot.task || !may_go_to(*task, i, slot)) continue;
      const bool builds_again = is_built && !has_program(slot, *task) && !task->slot;
      if (builds_again && task->builds_slowly) continue;
      const bool keeps_worker = slot.suits(*task);
      const bool is_fresh = !keeps_worker || slot.wear == Wear::none;
      // The first difference decides, and then the order of the queue.
      const std::tuple rank(
          !task->needs.exclusive, task->slot || slot.is_for_sleepers, !builds_again, keeps_worker,
          has_program(slot, *task), !slot.has_worker, keeps_worker ? 0 : -attending,
          // A fresh worker goes to the task that needs it most, and may serve the others after it.
          is_fresh ? -static_cast<int>(task->needs.tolerates) : 0);
      if (best && rank <= best_rank) continue;
      best = {i, task};
      best_rank = rank;
    }
  }
  return best;
}

}  // namespace clprobe

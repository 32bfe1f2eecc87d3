#include "runner/plan.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <utility>

namespace clprobe {
namespace {

using Positions = std::map<std::string, std::size_t>;

std::size_t first_with(Positions& seen, const std::string& key, std::size_t position) {
  return key.empty() ? position : seen.try_emplace(key, position).first->second;
}

void tie_to_controls(Plan& plan) {
  std::vector<std::size_t> controls;
  for (std::size_t i = 0; i < plan.size(); ++i) {
    const auto code =
        controls.empty() ? "" : text::without_line_comments(plan[i].probe->kernel.text());
    for (const auto control : controls) {
      const auto& words = plan[control].probe->controls;
      if (std::any_of(words.begin(), words.end(),
                      [&](const std::string& word) { return text::contains_word(code, word); })) {
        plan[i].controls.push_back(control);
      }
    }
    if (!plan[i].probe->controls.empty()) controls.push_back(i);
  }
}

enum class Visit : std::uint8_t { not_yet, under_way, done };

void mark_awaited(Plan& plan, std::size_t position, std::vector<Visit>& visits) {
  if (visits[position] == Visit::under_way) {
    throw std::logic_error(plan[position].probe->id + " waits for itself");
  }
  if (std::exchange(visits[position], Visit::under_way) == Visit::not_yet) {
    for (const auto* ties : {&plan[position].prerequisites, &plan[position].controls}) {
      for (const auto awaited : *ties) {
        plan[awaited].is_awaited = true;
        mark_awaited(plan, awaited, visits);
      }
    }
  }
  visits[position] = Visit::done;
}

void start_early(Plan& plan, std::size_t position) {
  if (std::exchange(plan[position].starts_early, true)) return;
  for (const auto* ties : {&plan[position].prerequisites, &plan[position].controls}) {
    for (const auto awaited : *ties) start_early(plan, awaited);
  }
}

}  // namespace

Plan make_plan(const std::vector<const Probe*>& probes, bool independent) {
  Plan plan;
  Positions ids;
  Positions families;
  Positions programs;
  for (const auto* probe : probes) {
    const auto position = plan.size();
    ids[probe->id] = position;
    plan.push_back({.probe = probe,
                    .family = first_with(families, probe->family, position),
                    .program = first_with(programs, probe->kernel.program_key(), position)});
  }
  for (const auto& planned : plan) ++plan[planned.program].sharers;
  for (auto& planned : plan) planned.sharers = plan[planned.program].sharers;
  if (independent) return plan;

  for (auto& planned : plan) {
    for (const auto& id : planned.probe->after) {
      if (ids.contains(id)) planned.prerequisites.push_back(ids[id]);
    }
  }
  tie_to_controls(plan);
  std::vector<Visit> visits(plan.size());
  for (std::size_t i = 0; i < plan.size(); ++i) mark_awaited(plan, i, visits);
  for (std::size_t i = 0; i < plan.size(); ++i) {
    const auto& probe = *plan[i].probe;
    const bool is_slow = probe.cost != Cost::usual && probe.cost != Cost::crash;
    if (is_slow || probe.sequel || probe.isolation >= Isolation::ends_process) start_early(plan, i);
  }
  return plan;
}

}  // namespace clprobe

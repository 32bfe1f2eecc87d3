#include "runner/plan.hpp"

#include <algorithm>
#include <map>
#include <set>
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

void suspect(Plan& plan, std::size_t position, Suspicion suspicion) {
  if (plan[position].suspicion >= suspicion) return;
  plan[position].suspicion = suspicion;
  for (const auto* ties : {&plan[position].prerequisites, &plan[position].controls}) {
    for (const auto awaited : *ties) suspect(plan, awaited, suspicion);
  }
}

void mark_suspects(Plan& plan) {
  std::set<std::size_t> faulty_families;
  for (const auto& planned : plan) {
    if (planned.is_on_record) faulty_families.insert(planned.family);
  }
  for (std::size_t i = 0; i < plan.size(); ++i) {
    if (!is_about_everyday_code(*plan[i].probe) || !plan[i].probe->file.empty()) continue;
    suspect(plan, i,
            plan[i].is_on_record                       ? Suspicion::recorded
            : faulty_families.contains(plan[i].family) ? Suspicion::akin
                                                       : Suspicion::everyday);
  }
}

void choose_representatives(Plan& plan, const Positions& ids, const text::Strings& named) {
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const auto& probe = *plan[i].probe;
    if (text::has(named, probe.id)) continue;
    if (probe.sample.body) {
      auto planned = plan[i];
      planned.sample = std::make_shared<const Probe>(sample_of(probe));
      planned.probe = planned.sample.get();
      plan[i].representative = plan.size();
      plan.push_back(std::move(planned));
    }
    // One that has failed on some driver is known to have faults of its own. One that is awaited
    // may be so by that very sibling.
    const auto sibling = ids.find(probe.represented_by);
    if (sibling != ids.end() && !plan[i].is_on_record && !plan[i].is_awaited)
      plan[i].representative = sibling->second;
  }
}

void find_programs(Plan& plan) {
  Positions programs;
  for (std::size_t i = 0; i < plan.size(); ++i) {
    // Code that will most likely be spared stays out of shared programs.
    plan[i].program =
        plan[i].representative ? i : first_with(programs, plan[i].probe->kernel.program_key(), i);
    ++plan[plan[i].program].sharers;
  }
  for (auto& planned : plan) planned.sharers = plan[planned.program].sharers;
}

void tie_together(Plan& plan, const Positions& ids) {
  for (auto& planned : plan) {
    for (const auto& id : planned.probe->after) {
      if (ids.contains(id)) planned.prerequisites.push_back(ids.at(id));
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
}

}  // namespace

Plan make_plan(const std::vector<const Probe*>& probes, const PlanSettings& settings) {
  Plan plan;
  Positions ids;
  Positions families;
  for (const auto* probe : probes) {
    const auto position = plan.size();
    ids[probe->id] = position;
    plan.push_back({.probe = probe, .family = first_with(families, probe->family, position)});
  }
  if (!settings.independent) tie_together(plan, ids);
  if (settings.is_on_record) {
    for (auto& planned : plan) {
      if (planned.probe->impact == Impact::everyday)
        planned.is_on_record = settings.is_on_record(planned.probe->id);
    }
    mark_suspects(plan);
  }
  if (settings.quick) choose_representatives(plan, ids, settings.named);
  find_programs(plan);
  return plan;
}

}  // namespace clprobe

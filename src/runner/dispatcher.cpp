#include "runner/dispatcher.hpp"

#include <algorithm>
#include <utility>

namespace clprobe {
namespace {

constexpr std::size_t probes_worth_warming_up_for = 100;

}  // namespace

Dispatcher::Dispatcher(const Plan& plan, const std::vector<Claims>& devices, std::size_t lanes,
                       bool confirm)
    : plan_(plan), confirm_(confirm), paces_(devices.size()), lanes_(lanes) {
  for (const auto& claims : devices) schedules_.emplace_back(plan, claims);
  // A device's smoke test keeps one lane busy. Meanwhile the others can wait for their contexts.
  if (!devices.empty() && plan.size() >= probes_worth_warming_up_for) {
    for (auto i = devices.size(); i < lanes; ++i) {
      lanes_[i].device = i % devices.size();
      lanes_[i].assignment = {.device = i % devices.size()};
    }
  }
  assign_work();
}

bool Dispatcher::is_finished() const {
  return std::none_of(lanes_.begin(), lanes_.end(),
                      [](const Lane& lane) { return lane.assignment.has_value(); });
}

void Dispatcher::assign_work() {
  while (const auto choice = best_choice(false)) assign(*choice);
  if (!is_finished()) return;
  if (const auto choice = best_choice(true)) assign(*choice);
}

std::optional<Dispatcher::Choice> Dispatcher::best_choice(bool exclusive) {
  std::optional<Choice> best;
  const auto is_idle = [](const Lane& lane) { return !lane.assignment; };
  if (std::none_of(lanes_.begin(), lanes_.end(), is_idle)) return best;
  const Seat empty_seat;
  for (std::size_t device = 0; device < schedules_.size(); ++device) {
    std::vector<const Seat*> seats;
    for (const auto& lane : lanes_) {
      if (lane.device == device) seats.push_back(&lane.seat);
    }
    const Crew crew(plan_, seats, paces_[device], schedules_[device].backlog());
    const auto openings = schedules_[device].openings(exclusive);
    for (auto& lane : lanes_) {
      if (!is_idle(lane)) continue;
      const bool is_own = lane.device == device;
      for (const auto& opening : openings) {
        const auto urgency = crew.urgency(opening, is_own ? lane.seat : empty_seat);
        const std::tuple rank(is_own, -std::ssize(seats), urgency);
        if (urgency != Urgency::never && (!best || rank > best->rank)) {
          best = {&lane, device, opening, rank};
        }
      }
    }
  }
  return best;
}

void Dispatcher::assign(const Choice& choice) {
  auto& [device, seat, assignment] = *choice.lane;
  const auto [position, duty] = choice.opening;
  if (device != choice.device || !may_take_on(seat.duty, duty)) seat = {};
  auto task = schedules_[choice.device].take(position);
  if (!task.is_confirmation) {
    task.sighting.followed_risk = seat.duty == Duty::risky_probing;
    if (duty == Duty::probing) seat.programs.insert(plan_[position].program);
  }
  if (duty == Duty::risky_probing) seat.programs.clear();
  device = choice.device;
  seat.duty = duty;
  assignment = {choice.device, std::move(task), seat.has_worker};
}

void Dispatcher::complete(std::size_t lane, Completion completion) {
  auto& own = lanes_[lane];
  const auto assignment = std::exchange(own.assignment, std::nullopt).value();
  own.seat.has_worker = completion.has_worker;
  if (assignment.task) record(own, assignment, std::move(completion));
  if (!own.seat.has_worker) own.seat = {};
  assign_work();
}

void Dispatcher::record(Lane& lane, const Assignment& assignment, Completion completion) {
  auto& schedule = schedules_[assignment.device];
  const auto& task = assignment.task.value();
  const auto& probe = *plan_[task.position].probe;
  if (area_of(probe.id) == "smoke" && lane.seat.duty == Duty::probing) {
    paces_[assignment.device].count_start_up(completion.taken);
  } else if (assignment.keeps_worker) {
    paces_[assignment.device].count_task(lane.seat.duty, completion.taken);
  }
  // Only a confirmation could clear a probe that fails for the damage done by another.
  if (lane.seat.duty == Duty::fresh || (!confirm_ && probe.isolation == Isolation::damaging)) {
    lane.seat.has_worker = false;
  }

  if (!task.is_confirmation) schedule.record_first(task.position, completion.sighting);
  if (task.is_confirmation || !confirm_) {
    schedule.record_final(task.position, std::move(completion.sighting.attempt));
  }
  if (completion.device_is_lost) {
    schedule.abandon("the device stopped working after " + probe.id + " timed out");
  }
}

std::size_t Dispatcher::probes_done() const {
  std::size_t done = 0;
  for (const auto& schedule : schedules_) done += schedule.finished();
  return done;
}

std::vector<Findings> Dispatcher::findings() const {
  std::vector<Findings> all;
  for (const auto& schedule : schedules_) all.push_back(sum_up(plan_, schedule.standings()));
  return all;
}

}  // namespace clprobe

#include "runner/dispatcher.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace clprobe {
namespace {

constexpr std::size_t probes_worth_warming_up_for = 100;

// What could hold up the end of a run goes first: a large program, and before it a probe that
// shares none, which is often because it fails on some driver.
std::size_t lead_of(const PlannedProbe& planned) {
  return planned.sharers == 1 ? std::numeric_limits<std::size_t>::max() : planned.sharers;
}

Urgency urgency_of_sleep(const PlannedProbe& planned) {
  return planned.probe->cost == Cost::sleep ? Urgency::has_fresh_worker : Urgency::never;
}

}  // namespace

Dispatcher::Dispatcher(const Plan& plan, const std::vector<Claims>& devices,
                       const Staffing& staffing, bool confirm)
    : plan_(plan),
      jobs_(staffing.jobs),
      confirm_(confirm),
      paces_(devices.size()),
      lanes_(staffing.lanes()) {
  for (const auto& claims : devices) schedules_.emplace_back(plan, claims);
  if (devices.empty()) return;
  for (std::size_t i = 0; i < lanes_.size(); ++i) lanes_[i].device = i % devices.size();
  assign_work();
  starts_ahead_ = !is_finished() && plan.size() >= probes_worth_warming_up_for;
  if (starts_ahead_) start_workers();
}

// A device's smoke test keeps one lane busy. Meanwhile the others can start their workers.
void Dispatcher::start_workers() {
  const auto devices = schedules_.size();
  const auto first_spare = jobs_ - spare_seats(jobs_ / devices) * devices;
  for (std::size_t i = 0; i < jobs_; ++i) {
    if (lanes_[i].assignment) continue;
    start_worker(lanes_[i], i >= first_spare ? Duty::fresh : Duty::probing);
  }
}

void Dispatcher::start_worker(Lane& lane, Duty duty) {
  lane.seat = {.duty = duty, .is_starting_worker = true};
  lane.assignment = {lane.device,
                     duty == Duty::fresh ? Chore::start_fresh_worker : Chore::start_probing_worker};
}

bool Dispatcher::is_finished() const {
  return std::none_of(lanes_.begin(), lanes_.end(),
                      [](const Lane& lane) { return lane.assignment.has_value(); });
}

void Dispatcher::assign_work() {
  while (const auto choice = best_choice(false)) assign(*choice);
  assign_chores();
  if (!is_finished()) return;
  if (const auto choice = best_choice(true)) assign(*choice);
}

// Starting and ending workers both take a while, which idle lanes can spend in advance.
void Dispatcher::assign_chores() {
  for (auto& lane : lanes_) {
    if (lane.assignment || is_for_sleeping(lane)) continue;
    const auto crew = crew_of(lane.device);
    if (crew.can_do_without(lane.seat)) {
      lane.seat = {};
      lane.assignment = {lane.device, Chore::end_worker};
    } else if (!starts_ahead_ || lane.seat.has_worker) {
      continue;
    } else if (crew.lacks_a_prober()) {
      start_worker(lane, Duty::probing);
    } else if (crew.has_time_to_start_ahead() && crew.is_spare(lane.seat)) {
      start_worker(lane, Duty::fresh);
    }
  }
}

bool Dispatcher::is_for_sleeping(const Lane& lane) const {
  return lanes_.size() > jobs_ && &lane == &lanes_.back();
}

Crew Dispatcher::crew_of(std::size_t device) const {
  std::vector<const Seat*> seats;
  for (const auto& lane : lanes_) {
    if (lane.device == device && !is_for_sleeping(lane)) seats.push_back(&lane.seat);
  }
  return {plan_, std::move(seats), paces_[device], schedules_[device].backlog()};
}

std::optional<Dispatcher::Choice> Dispatcher::best_choice(bool exclusive) {
  std::optional<Choice> best;
  const auto is_idle = [](const Lane& lane) { return !lane.assignment; };
  if (std::none_of(lanes_.begin(), lanes_.end(), is_idle)) return best;
  const Seat empty_seat;
  for (std::size_t device = 0; device < schedules_.size(); ++device) {
    const auto crew = crew_of(device);
    const auto openings = schedules_[device].openings(exclusive);
    const bool expects_workers = crew.expects_workers_for(openings);
    for (auto& lane : lanes_) {
      if (!is_idle(lane)) continue;
      const bool is_own = lane.device == device;
      const auto& seat = is_own ? lane.seat : empty_seat;
      const bool leaves_fresh_tasks =
          expects_workers && !(seat.has_worker && seat.duty == Duty::fresh);
      for (const auto& opening : openings) {
        if (opening.duty == Duty::fresh && leaves_fresh_tasks) continue;
        const auto urgency = is_for_sleeping(lane) ? urgency_of_sleep(plan_[opening.position])
                                                   : crew.urgency(opening, seat);
        const auto lead = urgency <= Urgency::early ? lead_of(plan_[opening.position]) : 0;
        const std::tuple rank(is_own, -static_cast<std::ptrdiff_t>(crew.size()), urgency, lead,
                              seat.has_worker && may_take_on(seat.duty, opening.duty));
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
  device = choice.device;
  // Another lane may get to the probe before this one has its worker, unless it is to run alone.
  if (duty == Duty::probing && !seat.has_worker && starts_ahead_ &&
      plan_[position].probe->isolation != Isolation::exclusive &&
      crew_of(device).has_time_to_start_ahead()) {
    return start_worker(*choice.lane, duty);
  }
  auto task = schedules_[device].take(position);
  if (!task.is_confirmation) {
    task.sighting.followed_risk =
        seat.duty == Duty::risky_probing || seat.duty == Duty::confirming_invalid_calls;
    if (duty == Duty::probing) seat.programs.insert(plan_[position].program);
  }
  if (duty == Duty::risky_probing) seat.programs.clear();
  seat.duty = duty;
  seat.at_work_on = &plan_[position];
  assignment = {device, Chore::none, std::move(task), seat.has_worker};
}

void Dispatcher::complete(std::size_t lane, Completion completion) {
  auto& own = lanes_[lane];
  const auto assignment = std::exchange(own.assignment, std::nullopt).value();
  own.seat.has_worker = completion.has_worker;
  own.seat.is_starting_worker = false;
  own.seat.at_work_on = nullptr;
  if (assignment.task) {
    record(own, *assignment.task, assignment.keeps_worker, std::move(completion));
  } else if (assignment.chore != Chore::end_worker && !own.seat.has_worker) {
    starts_ahead_ = false;
  }
  if (!own.seat.has_worker) own.seat = {};
  assign_work();
}

void Dispatcher::record(Lane& lane, const Task& task, bool kept_worker, Completion completion) {
  auto& schedule = schedules_[lane.device];
  const auto& probe = *plan_[task.position].probe;
  if (area_of(probe.id) == "smoke" && lane.seat.duty == Duty::probing) {
    paces_[lane.device].count_start_up(completion.taken);
  } else if (kept_worker) {
    paces_[lane.device].count_task(lane.seat.duty, completion.taken);
  }
  // Only a confirmation could clear a probe that fails for the damage done by another.
  if (lane.seat.duty == Duty::fresh || is_for_sleeping(lane) ||
      (!confirm_ && probe.isolation == Isolation::damaging)) {
    lane.seat.has_worker = false;
  }

  if (!task.is_confirmation) schedule.record_first(task.position, completion.sighting);
  if (task.is_confirmation || !confirm_) {
    schedule.record_final(task.position, std::move(completion.sighting.attempt));
  }
  // A worker outlasts a failure only if it then passes the smoke test.
  if (!completion.has_worker) schedule.doubt(task.position);
  if (completion.device_is_lost) schedule.abandon(task.position);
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

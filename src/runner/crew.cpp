#include "runner/crew.hpp"

#include <algorithm>
#include <utility>

namespace clprobe {
namespace {

std::size_t index_of(Duty duty) { return static_cast<std::size_t>(duty); }

}  // namespace

void Pace::count_task(Duty duty, Duration taken) {
  taken_.at(index_of(duty)) += taken;
  ++tasks_.at(index_of(duty));
}

bool Pace::outlasts_start_up(Duty duty, std::size_t tasks) const {
  const auto counted = tasks_.at(index_of(duty));
  return counted > 0 &&
         taken_.at(index_of(duty)) / counted * static_cast<Duration::rep>(tasks) >= start_up_;
}

// Keeping a worker for each duty pays only if as many seats are still left for probing.
std::size_t spare_seats(std::size_t seats) { return seats >= 2 * duty_count ? seats / 3 : 0; }

Crew::Crew(const Plan& plan, std::vector<const Seat*> seats, const Pace& pace,
           const DutyCounts& backlog)
    : plan_(plan), seats_(std::move(seats)), pace_(pace), backlog_(backlog) {
  for (const auto* seat : seats_) ++on_duty_.at(index_of(seat->duty));
}

std::size_t Crew::on(Duty duty) const { return on_duty_.at(index_of(duty)); }

std::size_t Crew::count(const std::function<bool(const Seat&)>& is_counted) const {
  return static_cast<std::size_t>(std::count_if(
      seats_.begin(), seats_.end(), [&](const Seat* seat) { return is_counted(*seat); }));
}

std::size_t Crew::waiting_for(Duty duty) const { return backlog_.at(index_of(duty)); }

bool Crew::wants_another(Duty duty) const {
  if (on(duty) == 0 || duty == Duty::fresh) return true;
  // Most risky probes are of one family, so they run one at a time.
  return duty != Duty::risky_probing && pace_.outlasts_start_up(duty, waiting_for(duty) / on(duty));
}

bool Crew::is_spare(const Seat& seat) const {
  return seat.duty == Duty::fresh && waiting_for(Duty::fresh) > 0 &&
         on(Duty::fresh) <= spare_seats(size());
}

bool Crew::is_near_the_end() const { return waiting_for(Duty::probing) <= plan_.size() / 10; }

// Near the end, the probes that run alone would have to wait for it.
bool Crew::has_time_to_start_ahead() const { return is_large() && !is_near_the_end(); }

bool Crew::lacks_a_prober() const {
  return is_large() && on(Duty::probing) == 0 && waiting_for(Duty::probing) > 0;
}

bool Crew::expects_workers_for(const std::vector<Opening>& openings) const {
  const auto starting =
      count([](const Seat& seat) { return seat.is_starting_worker && seat.duty == Duty::fresh; });
  const auto needed = std::count_if(openings.begin(), openings.end(), [](const Opening& opening) {
    return opening.duty == Duty::fresh;
  });
  return starting > 0 && std::cmp_greater_equal(starting, needed);
}

bool Crew::can_do_without(const Seat& seat) const {
  if (!is_large() || seat.duty == Duty::fresh) return false;
  if (seat.duty == Duty::probing || seat.duty == Duty::confirming) {
    // One has to be left for the probes that run alone.
    const auto lasting = count([&](const Seat& one) {
      return one.duty == seat.duty &&
             (one.at_work_on == nullptr || one.at_work_on->probe->cost != Cost::crash);
    });
    return lasting > 1 && waiting_for(seat.duty) < size() && waiting_for(Duty::fresh) == 0;
  }
  return waiting_for(Duty::risky_probing) == 0 && waiting_for(seat.duty) == 0;
}

// Rather than give up a worker, wait for a probe that is about to open more work.
Urgency Crew::last_resort() const {
  if (!is_large() && is_near_the_end()) return Urgency::costs_a_worker;
  const auto awaited = count(
      [](const Seat& seat) { return seat.at_work_on != nullptr && seat.at_work_on->is_awaited; });
  return awaited > 0 ? Urgency::never : Urgency::costs_a_worker;
}

Urgency Crew::urgency(const Opening& opening, const Seat& seat) const {
  const auto& planned = plan_[opening.position];
  const auto duty = opening.duty;
  const bool is_fresh = seat.duty == Duty::fresh;
  const bool is_first_run = duty == Duty::probing || duty == Duty::risky_probing;
  // Where no seat can be spared, a crash is cheapest in a worker that is yet to build anything.
  if (is_first_run && planned.probe->cost == Cost::crash && !is_large()) {
    return is_fresh ? Urgency::may_end_fresh_worker : last_resort();
  }
  if (!is_fresh && seat.duty == duty) {
    return duty == Duty::probing ? urgency_of_probing(planned, seat) : Urgency::same_duty;
  }
  if (!is_fresh && is_large() && on(seat.duty) == 1) return Urgency::never;

  const bool is_wanted = wants_another(duty);
  if (duty == Duty::probing) {
    if (is_spare(seat) && on(duty) > 0) return Urgency::never;
    if (!may_take_on(seat.duty, duty)) return is_wanted ? last_resort() : Urgency::never;
    return is_wanted || seat.has_worker ? urgency_of_probing(planned, seat) : Urgency::never;
  }
  if (!is_wanted) return Urgency::never;
  if (duty == Duty::risky_probing) return urgency_of_risk(seat);
  if (is_fresh) {
    if (seat.has_worker) return Urgency::has_fresh_worker;
    return duty == Duty::fresh ? Urgency::needs_fresh_worker : Urgency::is_fresh;
  }
  return is_large() && on(duty) == 0 ? Urgency::waits_for_a_worker : last_resort();
}

// Any worker can take this duty up without being replaced, but it cannot leave it.
Urgency Crew::urgency_of_risk(const Seat& seat) const {
  if (!is_large()) {
    const bool is_time = last_resort() != Urgency::never;
    return is_time && seat.has_worker ? Urgency::last_use_of_a_worker : last_resort();
  }
  if (seat.duty != Duty::fresh) return Urgency::waits_for_a_worker;
  return on(Duty::probing) > 1 ? Urgency::never : Urgency::is_fresh;
}

Urgency Crew::urgency_of_probing(const PlannedProbe& planned, const Seat& seat) const {
  // Last, so that the worker needs no successor.
  if (planned.probe->cost == Cost::crash || (planned.probe->sequel && !is_large()))
    return last_resort();
  if (planned.probe->cost == Cost::second_context || planned.probe->sequel) return Urgency::early;
  const auto has_program = [&](const Seat* one) { return one->programs.contains(planned.program); };
  if (has_program(&seat)) {
    return planned.is_awaited ? Urgency::is_built_and_awaited : Urgency::is_built;
  }
  if (std::any_of(seats_.begin(), seats_.end(), has_program)) {
    return planned.probe->cost == Cost::long_build ? Urgency::never : Urgency::builds_again;
  }
  if (planned.starts_early) return Urgency::early;
  return planned.is_awaited ? Urgency::awaited : Urgency::ordinary;
}

}  // namespace clprobe

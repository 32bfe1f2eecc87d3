#include "runner/crew.hpp"

#include <algorithm>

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
  // The first start-up is slow, as all workers share it, and the first tasks are the cheap ones.
  return counted > 0 &&
         taken_.at(index_of(duty)) / counted * static_cast<Duration::rep>(tasks) >= start_up_ / 2;
}

// With more seats than duties, each duty can keep a worker throughout.
std::size_t spare_seats(std::size_t seats) { return seats > duty_count ? seats / 3 : 0; }

Crew::Crew(const Plan& plan, std::vector<const Seat*> seats, const Pace& pace,
           const DutyCounts& backlog)
    : plan_(plan), seats_(std::move(seats)), pace_(pace), backlog_(backlog) {
  for (const auto* seat : seats_) ++on_duty_.at(index_of(seat->duty));
}

std::size_t Crew::on(Duty duty) const { return on_duty_.at(index_of(duty)); }

bool Crew::is_too_few(std::size_t workers, Duty duty) const {
  return workers == 0 || duty == Duty::fresh ||
         pace_.outlasts_start_up(duty, backlog_.at(index_of(duty)) / workers);
}

bool Crew::can_do_without(const Seat& seat) const {
  return is_large() && seat.has_worker && !is_too_few(on(seat.duty) - 1, seat.duty);
}

Urgency Crew::urgency(const Opening& opening, const Seat& seat) const {
  const auto& planned = plan_[opening.position];
  const auto duty = opening.duty;
  const bool is_fresh = seat.duty == Duty::fresh;
  if (!is_fresh && seat.duty == duty) {
    return duty == Duty::probing ? urgency_of_probing(planned, seat) : Urgency::same_duty;
  }
  if (!is_fresh && is_large() && on(seat.duty) == 1) return Urgency::never;

  const bool is_wanted = is_too_few(on(duty), duty);
  if (duty == Duty::probing) {
    const bool is_spare = is_fresh && backlog_.at(index_of(Duty::fresh)) > 0 &&
                          on(Duty::fresh) <= spare_seats(size());
    if (is_spare && on(duty) > 0) return Urgency::never;
    if (!may_take_on(seat.duty, duty)) return is_wanted ? Urgency::costs_a_worker : Urgency::never;
    return is_wanted || seat.has_worker ? urgency_of_probing(planned, seat) : Urgency::never;
  }
  if (!is_wanted) return Urgency::never;
  if (duty == Duty::risky_probing) return urgency_of_risk(planned, seat);
  if (is_fresh) {
    if (seat.has_worker) return Urgency::has_fresh_worker;
    return duty == Duty::fresh ? Urgency::ends_fresh : Urgency::is_fresh;
  }
  const bool is_pressing = is_large() ? duty != Duty::fresh || on(duty) == 0 : planned.probe->waits;
  return is_pressing ? Urgency::waits_for_a_worker : Urgency::costs_a_worker;
}

// Any worker can take this duty up without being replaced, but it cannot leave it.
Urgency Crew::urgency_of_risk(const PlannedProbe& planned, const Seat& seat) const {
  if (!is_large() && !planned.probe->waits) return Urgency::costs_a_worker;
  if (seat.duty != Duty::fresh) return Urgency::waits_for_a_worker;
  return on(Duty::probing) > 1 ? Urgency::never : Urgency::is_fresh;
}

Urgency Crew::urgency_of_probing(const PlannedProbe& planned, const Seat& seat) const {
  if (planned.probe->sequel && !is_large()) return Urgency::costs_a_worker;
  const auto has_program = [&](const Seat* one) { return one->programs.contains(planned.program); };
  if (has_program(&seat)) {
    return planned.is_awaited ? Urgency::is_built_and_awaited : Urgency::is_built;
  }
  if (planned.starts_early) return Urgency::early;
  if (std::any_of(seats_.begin(), seats_.end(), has_program)) return Urgency::builds_again;
  return planned.is_awaited ? Urgency::awaited : Urgency::ordinary;
}

}  // namespace clprobe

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
  return counted > 0 &&
         taken_.at(index_of(duty)) / counted * static_cast<Duration::rep>(tasks) >= start_up_;
}

Crew::Crew(const Plan& plan, std::vector<const Seat*> seats, const Pace& pace,
           const DutyCounts& backlog)
    : plan_(plan), seats_(std::move(seats)) {
  for (const auto* seat : seats_) ++on_duty_.at(index_of(seat->duty));
  for (std::size_t i = 0; i < duty_count; ++i) {
    const auto duty = static_cast<Duty>(i);
    wants_another_.at(i) = duty == Duty::fresh || on_duty_.at(i) == 0 ||
                           pace.outlasts_start_up(duty, backlog.at(i) / on_duty_.at(i));
  }
}

// Then each duty can keep a worker, and there are still seats to spare.
bool Crew::is_large() const { return seats_.size() > duty_count; }

Urgency Crew::urgency(const Opening& opening, const Seat& seat) const {
  const auto& planned = plan_[opening.position];
  const bool is_fresh = seat.duty == Duty::fresh;
  const bool is_probing = opening.duty == Duty::probing;
  if (seat.duty == opening.duty && !is_fresh) {
    return is_probing ? urgency_of_probing(planned, seat) : Urgency::same_duty;
  }
  if (!is_fresh && is_large() && on_duty_.at(index_of(seat.duty)) == 1) return Urgency::never;
  if (is_probing && seat.has_worker && may_take_on(seat.duty, opening.duty)) {
    return urgency_of_probing(planned, seat);
  }

  if (!wants_another_.at(index_of(opening.duty))) return Urgency::never;
  if (is_probing) return is_fresh ? urgency_of_probing(planned, seat) : Urgency::costs_a_worker;
  const bool is_pressing = is_large() || planned.probe->waits;
  if (is_fresh && (is_pressing || opening.duty != Duty::risky_probing)) return Urgency::is_fresh;
  return is_pressing ? Urgency::waits_for_a_worker : Urgency::costs_a_worker;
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

#include "runner/schedule.hpp"

#include <algorithm>

namespace clprobe {
namespace {

using Stage = Standing::Stage;

constexpr int timeouts_that_block_a_family = 2;

}  // namespace

Schedule::Schedule(const Plan& plan, const Claims& claims)
    : plan_(plan),
      standings_(plan.size()),
      dependants_(plan.size()),
      sharing_(plan),
      timeouts_(plan.size()),
      family_busy_(plan.size()) {
  for (std::size_t i = 0; i < plan.size(); ++i) {
    try {
      const auto reason = unmet_need(plan[i].probe->needs, claims);
      standings_[i].unclaimed = !reason.empty();
      if (!reason.empty()) decide(i, Outcome::skipped, reason);
    } catch (const ClaimMissing& missing) {
      decide(i, Outcome::blocked, missing.what());
    }
    // Code that the device never claimed to support stays out of shared programs.
    if (standings_[i].stage != Stage::done) sharing_.join(i);
    for (const auto* ties : {&plan[i].prerequisites, &plan[i].controls}) {
      for (const auto awaited : *ties) dependants_[awaited].push_back(i);
    }
  }
  for (std::size_t i = 0; i < plan.size(); ++i) settle(i);
}

void Schedule::decide(std::size_t position, Outcome outcome, std::string reason) {
  standings_[position].stage = Stage::done;
  standings_[position].sighting.attempt = {
      .result = {.id = plan_[position].probe->id, .outcome = outcome, .reason = std::move(reason)}};
}

bool Schedule::fails_always(std::size_t position) const {
  const auto& result = standings_[position].sighting.attempt.result;
  return standings_[position].stage == Stage::done && result.failed() &&
         result.repeatability == Repeatability::always;
}

void Schedule::settle_after(std::size_t position) {
  for (const auto dependant : dependants_[position]) settle(dependant);
}

// Once all that a probe waits for is done, it is either ready or decided without a run.
void Schedule::settle(std::size_t position) {
  const auto& planned = plan_[position];
  const auto is_done = [&](std::size_t other) { return standings_[other].stage == Stage::done; };
  if (standings_[position].stage > Stage::ready ||
      !std::all_of(planned.prerequisites.begin(), planned.prerequisites.end(), is_done) ||
      !std::all_of(planned.controls.begin(), planned.controls.end(), is_done)) {
    return;
  }
  const auto end_as = [&](Outcome outcome, std::string reason) {
    decide(position, outcome, std::move(reason));
    settle_after(position);
  };
  for (const auto* ties : {&planned.prerequisites, &planned.controls}) {
    for (const auto other : *ties) {
      if (fails_always(other)) return end_as(Outcome::blocked, plan_[other].probe->id + " failed");
    }
  }
  for (const auto other : planned.prerequisites) {
    const auto& result = standings_[other].sighting.attempt.result;
    if (result.outcome == Outcome::blocked || result.outcome == Outcome::skipped) {
      return end_as(result.outcome, result.reason);
    }
  }
  if (timeouts_[planned.family] >= timeouts_that_block_a_family) {
    return end_as(Outcome::blocked, "two probes of " + planned.probe->family + " timed out");
  }
  standings_[position].stage = Stage::ready;
}

Duty Schedule::next_duty(std::size_t position) const {
  const auto& standing = standings_[position];
  const auto& probe = *plan_[position].probe;
  return standing.has_result() ? duty_of_confirmation(probe, standing.sighting.attempt)
                               : duty_of_first_run(probe);
}

std::vector<Opening> Schedule::openings(bool exclusive) const {
  std::vector<Opening> found;
  for (std::size_t i = 0; i < plan_.size(); ++i) {
    const auto stage = standings_[i].stage;
    // One member of a family at a time, so that the same ones time out whatever --jobs is.
    const bool is_open =
        stage == Stage::suspect || (stage == Stage::ready && !family_busy_[plan_[i].family]);
    if (is_open && (plan_[i].probe->isolation == Isolation::exclusive) == exclusive) {
      found.push_back({i, next_duty(i)});
    }
  }
  return found;
}

DutyCounts Schedule::backlog() const {
  DutyCounts counts{};
  for (std::size_t i = 0; i < plan_.size(); ++i) {
    const auto stage = standings_[i].stage;
    if (stage <= Stage::ready || stage == Stage::suspect) {
      const bool may_crash = stage != Stage::suspect && plan_[i].probe->cost == Cost::crash;
      ++counts.at(static_cast<std::size_t>(may_crash ? Duty::fresh : next_duty(i)));
    }
  }
  return counts;
}

Task Schedule::take(std::size_t position) {
  auto& standing = standings_[position];
  standing.earlier_doubts = doubts_.size();
  if (standing.stage == Stage::suspect) {
    standing.stage = Stage::confirming;
    return {position, true, standing.sighting};
  }
  standing.stage = Stage::running;
  family_busy_[plan_[position].family] = true;
  return {position, false, {.job = sharing_.job_for(position)}};
}

void Schedule::record_first(std::size_t position, Sighting sighting) {
  auto& standing = standings_[position];
  standing.sighting = std::move(sighting);
  const auto& attempt = standing.sighting.attempt;
  family_busy_[plan_[position].family] = attempt.result.outcome == Outcome::timeout;
  if (attempt.result.failed() && attempt.shared_program && !attempt.wrong_result) {
    sharing_.suspect(position);
  }
  standing.stage = attempt.result.failed() ? Stage::suspect : Stage::done;
  settle_after(position);
  wind_up();
}

void Schedule::record_final(std::size_t position, Attempt attempt) {
  auto& standing = standings_[position];
  const auto family = plan_[position].family;
  if (standing.sighting.attempt.result.outcome == Outcome::timeout) family_busy_[family] = false;
  if (attempt.result.failed() && !attempt.shared_program) sharing_.convict(position);
  standing.sighting = {.attempt = std::move(attempt)};
  standing.stage = Stage::done;
  if (fails_always(position) && standing.sighting.attempt.result.outcome == Outcome::timeout) {
    ++timeouts_[family];
    for (std::size_t i = 0; i < plan_.size(); ++i) settle(i);
  }
  settle_after(position);
}

void Schedule::doubt(std::size_t position) {
  doubts_.push_back(position);
  wind_up();
}

void Schedule::abandon(std::size_t hung) {
  if (!hung_) hung_ = hung;
  wind_up();
}

// Tasks that were under way when the device was lost still come in afterwards.
void Schedule::wind_up() {
  if (!hung_) return;
  const auto first_doubt = standings_[*hung_].earlier_doubts;
  const auto reason = "the device stopped working after " + plan_[*hung_].probe->id + " timed out";
  for (auto i = first_doubt; i < doubts_.size(); ++i) {
    const auto& result = standings_[doubts_[i]].sighting.attempt.result;
    // Any of the probes that hung together may be the cause.
    if (!result.failed() || result.outcome == Outcome::timeout) continue;
    const auto old_reason = result.id + " failed";
    decide(doubts_[i], Outcome::blocked, reason);
    for (auto& other : standings_) {
      auto& other_reason = other.sighting.attempt.result.reason;
      if (other_reason == old_reason) other_reason = reason;
    }
  }
  for (std::size_t i = 0; i < plan_.size(); ++i) {
    if (standings_[i].stage <= Stage::ready) decide(i, Outcome::blocked, reason);
    if (standings_[i].stage == Stage::suspect) standings_[i].stage = Stage::done;
  }
}

std::size_t Schedule::finished() const {
  return static_cast<std::size_t>(
      std::count_if(standings_.begin(), standings_.end(),
                    [](const auto& one) { return one.stage == Stage::done; }));
}

}  // namespace clprobe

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
      timeouts_(plan.size()),
      family_busy_(plan.size()),
      program_users_(plan.size()),
      shared_parts_(plan.size()),
      shared_options_(plan.size()) {
  std::vector<int> sharers(plan.size());
  for (std::size_t i = 0; i < plan.size(); ++i) {
    const auto& probe = *plan[i].probe;
    try {
      const auto reason = unmet_need(probe.needs, claims);
      standings_[i].unclaimed = !reason.empty();
      if (!reason.empty()) decide(i, Outcome::skipped, reason);
    } catch (const ClaimMissing& missing) {
      decide(i, Outcome::blocked, missing.what());
    }
    // Code that the device never claimed to support stays out of shared programs.
    if (standings_[i].stage == Stage::done) continue;
    ++sharers[plan[i].program];
    auto& parts = shared_parts_[plan[i].program];
    for (const auto& part : probe.kernel.all_parts()) {
      if (!text::has(parts, part)) parts.push_back(part);
    }
    auto& options = shared_options_[plan[i].program];
    const auto& own = probe.kernel.own_options;
    if (!own.empty() && !text::has(options, own)) options.push_back(own);
  }
  for (std::size_t i = 0; i < plan.size(); ++i) {
    if (sharers[i] < 2) shared_parts_[i].clear();
  }
  settle();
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

bool Schedule::is_ready(std::size_t position) const {
  const auto is_done = [&](std::size_t other) { return standings_[other].stage == Stage::done; };
  const auto& planned = plan_[position];
  return standings_[position].stage == Stage::waiting &&
         std::all_of(planned.prerequisites.begin(), planned.prerequisites.end(), is_done) &&
         std::all_of(planned.controls.begin(), planned.controls.end(), is_done);
}

// Decides a ready probe without running it, if what it waited for says so.
bool Schedule::settle_one(std::size_t position) {
  const auto& planned = plan_[position];
  for (const auto* ties : {&planned.prerequisites, &planned.controls}) {
    for (const auto other : *ties) {
      if (!fails_always(other)) continue;
      decide(position, Outcome::blocked, plan_[other].probe->id + " failed");
      return true;
    }
  }
  for (const auto other : planned.prerequisites) {
    const auto& result = standings_[other].sighting.attempt.result;
    if (result.outcome != Outcome::blocked && result.outcome != Outcome::skipped) continue;
    decide(position, result.outcome, result.reason);
    return true;
  }
  if (timeouts_[planned.family] < timeouts_that_block_a_family) return false;
  decide(position, Outcome::blocked, "two probes of " + planned.probe->family + " timed out");
  return true;
}

void Schedule::settle() {
  for (bool changed = true; changed;) {
    changed = false;
    for (std::size_t i = 0; i < plan_.size(); ++i) changed |= is_ready(i) && settle_one(i);
  }
}

// Higher goes first, and 0 cannot go now. The order keeps builds and fresh workers few.
int Schedule::urgency(std::size_t position, const Affinity& affinity) const {
  const auto& planned = plan_[position];
  const auto& standing = standings_[position];
  if (standing.stage == Stage::suspect) {
    const auto batch = batch_of(standing.sighting.attempt);
    // A hang is slow to confirm, and holds its family up.
    if (batch.empty()) return affinity.is_fresh ? 10 : 5;
    return affinity.is_fresh || batch == affinity.batch ? 9 : 2;
  }
  // One member of a family at a time, so that the same ones time out whatever --jobs is.
  if (family_busy_[planned.family] || !is_ready(position)) return 0;
  if (planned.program == affinity.program) return planned.is_awaited ? 8 : 6;
  if (program_users_[planned.program] > 0) return 1;
  return planned.is_awaited ? 4 : 3;
}

Job Schedule::job_for(std::size_t position) const {
  return {.id = plan_[position].probe->id,
          .shared_parts = shared_parts_[plan_[position].program],
          .shared_options = text::join(shared_options_[plan_[position].program], " ")};
}

std::optional<Task> Schedule::take(const Affinity& affinity, bool exclusive) {
  std::size_t best = 0;
  int best_urgency = 0;
  for (std::size_t i = 0; i < plan_.size(); ++i) {
    if ((plan_[i].probe->isolation == Isolation::exclusive) != exclusive) continue;
    if (const auto own = urgency(i, affinity); own > best_urgency) {
      best = i;
      best_urgency = own;
    }
  }
  if (best_urgency == 0) return std::nullopt;

  auto& standing = standings_[best];
  if (standing.stage == Stage::suspect) {
    standing.stage = Stage::confirming;
    return Task{best, true, standing.sighting};
  }
  standing.stage = Stage::running;
  family_busy_[plan_[best].family] = true;
  ++program_users_[plan_[best].program];
  return Task{best, false, {.job = job_for(best)}};
}

void Schedule::record_first(std::size_t position, Sighting sighting) {
  const auto& planned = plan_[position];
  auto& standing = standings_[position];
  standing.sighting = std::move(sighting);
  const auto& attempt = standing.sighting.attempt;
  --program_users_[planned.program];
  family_busy_[planned.family] = attempt.result.outcome == Outcome::timeout;
  // One bad kernel can take its whole program down, so the others now get programs of their own.
  if (attempt.result.failed() && attempt.shared_program && !attempt.wrong_result) {
    shared_parts_[planned.program].clear();
  }
  standing.stage = attempt.result.failed() ? Stage::suspect : Stage::done;
  settle();
}

void Schedule::record_final(std::size_t position, Attempt attempt) {
  auto& standing = standings_[position];
  const auto family = plan_[position].family;
  if (standing.sighting.attempt.result.outcome == Outcome::timeout) family_busy_[family] = false;
  standing.sighting = {.attempt = std::move(attempt)};
  standing.stage = Stage::done;
  if (fails_always(position) && standing.sighting.attempt.result.outcome == Outcome::timeout) {
    ++timeouts_[family];
  }
  settle();
}

void Schedule::abandon(const std::string& reason) {
  for (std::size_t i = 0; i < plan_.size(); ++i) {
    if (standings_[i].stage == Stage::waiting) decide(i, Outcome::blocked, reason);
    if (standings_[i].stage == Stage::suspect) standings_[i].stage = Stage::done;
  }
}

std::size_t Schedule::finished() const {
  return static_cast<std::size_t>(
      std::count_if(standings_.begin(), standings_.end(),
                    [](const auto& one) { return one.stage == Stage::done; }));
}

}  // namespace clprobe

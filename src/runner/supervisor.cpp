#include "runner/supervisor.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>

#include "runner/parallel.hpp"

namespace clprobe {
namespace {

std::vector<Claims> claims_of(const std::vector<Target>& targets) {
  std::vector<Claims> claims;
  for (const auto& target : targets) claims.emplace_back(target.open.device_info);
  return claims;
}

Completion perform(Examiner& examiner, const Probe& probe, const Task& task) {
  const auto start = std::chrono::steady_clock::now();
  Completion completion{.sighting = task.sighting};
  auto& sighting = completion.sighting;
  if (task.is_confirmation) {
    sighting.attempt = confirm(examiner, probe, task.sighting);
  } else {
    sighting.attempt = examiner.run(probe, sighting.job);
    if (sighting.attempt.result.failed()) sighting.history = examiner.before_last_run();
  }
  const auto& result = sighting.attempt.result;
  completion.device_is_lost = result.outcome == Outcome::timeout &&
                              result.repeatability == Repeatability::always &&
                              area_of(probe.id) != "smoke" && !examiner.is_healthy();
  completion.taken = std::chrono::steady_clock::now() - start;
  return completion;
}

// Gives each of the dispatcher's lanes a thread.
class Supervisor {
 public:
  Supervisor(const std::vector<Target>& targets, const Plan& plan, const RunSettings& settings)
      : targets_(targets),
        plan_(plan),
        settings_(settings),
        dispatcher_(plan, claims_of(targets), settings.staffing, settings.confirm) {}

  std::vector<Findings> run() {
    try {
      const auto lanes = settings_.staffing.lanes();
      in_parallel(lanes, lanes, [&](std::size_t lane) { work(lane); });
    } catch (const Interrupted&) {
      // What has finished is still worth a report.
    }
    return dispatcher_.findings();
  }

 private:
  void work(std::size_t lane) {
    std::optional<Examiner> examiner;
    try {
      while (const auto assignment = await_assignment(lane)) {
        if (!assignment->keeps_worker) {
          examiner.emplace(targets_[assignment->device], examiner_settings());
        }
        auto completion = carry_out(examiner.value(), *assignment);
        const std::lock_guard lock(mutex_);
        dispatcher_.complete(lane, std::move(completion));
        changed_.notify_all();
      }
    } catch (...) {
      const std::lock_guard lock(mutex_);
      stopping_ = true;
      changed_.notify_all();
      throw;
    }
  }

  std::optional<Assignment> await_assignment(std::size_t lane) {
    std::unique_lock lock(mutex_);
    const auto& assignment = dispatcher_.assignment(lane);
    changed_.wait(lock, [&] { return stopping_ || assignment || dispatcher_.is_finished(); });
    if (stopping_) return std::nullopt;
    if (assignment && assignment->task && settings_.progress) {
      settings_.progress(dispatcher_.probes_done(), plan_.size() * targets_.size(),
                         plan_[assignment->task->position].probe->id);
    }
    return assignment;
  }

  Completion carry_out(Examiner& examiner, const Assignment& assignment) const {
    Completion completion;
    if (const auto& task = assignment.task) {
      completion = perform(examiner, *plan_[task->position].probe, *task);
    } else if (assignment.chore != Chore::end_worker) {
      examiner.warm_up(assignment.chore == Chore::start_probing_worker);
    }
    completion.has_worker = examiner.has_worker();
    return completion;
  }

  ExaminerSettings examiner_settings() const {
    // A run that does not wait for the smoke test cannot expect it to pass.
    return {.keep_logs = settings_.keep_logs,
            .check_health = std::any_of(plan_.begin(), plan_.end(),
                                        [](const PlannedProbe& one) { return one.is_awaited; })};
  }

  const std::vector<Target>& targets_;
  const Plan& plan_;
  const RunSettings& settings_;

  std::mutex mutex_;  // guards all below
  std::condition_variable changed_;
  Dispatcher dispatcher_;
  bool stopping_ = false;
};

}  // namespace

std::vector<Findings> probe_devices(const std::vector<Target>& targets, const Plan& plan,
                                    const RunSettings& settings) {
  return Supervisor(targets, plan, settings).run();
}

}  // namespace clprobe

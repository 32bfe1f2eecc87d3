#include "runner/supervisor.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <numeric>

#include "runner/parallel.hpp"

namespace clprobe {
namespace {

constexpr std::size_t probes_worth_warming_up_for = 100;

// A thread with one worker at a time.
struct Lane {
  std::optional<std::size_t> device;
  std::optional<Examiner> examiner;
  Affinity affinity;
};

struct Assignment {
  std::size_t device;
  Task task;
};

class Supervisor {
 public:
  Supervisor(const std::vector<Target>& targets, const Plan& plan, const RunSettings& settings)
      : targets_(targets), plan_(plan), settings_(settings), lanes_on_(targets.size()) {
    // A run that does not wait for the smoke test cannot expect it to pass.
    relies_on_smoke_test_ = std::any_of(
        plan.begin(), plan.end(), [](const PlannedProbe& planned) { return planned.is_awaited; });
    for (const auto& target : targets)
      schedules_.emplace_back(plan, Claims(target.open.device_info));
  }

  std::vector<Findings> run() {
    try {
      in_parallel(settings_.jobs, settings_.jobs, [&](std::size_t lane) { work(lane); });
    } catch (const Interrupted&) {
      // What has finished is still worth a report.
    }
    std::vector<Findings> findings;
    for (const auto& schedule : schedules_) findings.push_back(sum_up(plan_, schedule.standings()));
    return findings;
  }

 private:
  void work(std::size_t number) {
    Lane lane;
    try {
      warm_up(lane, number);
      while (const auto assignment = await_assignment(lane)) perform(lane, *assignment);
    } catch (...) {
      const std::lock_guard lock(mutex_);
      stopping_ = true;
      changed_.notify_all();
      throw;
    }
  }

  // The lane's own device first, since its worker is warm, and then the least attended.
  std::optional<Assignment> find_assignment(const Lane& lane, bool exclusive) {
    std::vector<std::size_t> devices(targets_.size());
    std::iota(devices.begin(), devices.end(), 0);
    const auto crowd = [&](std::size_t device) {
      return device == lane.device ? -1 : lanes_on_[device];
    };
    std::stable_sort(devices.begin(), devices.end(),
                     [&](std::size_t a, std::size_t b) { return crowd(a) < crowd(b); });
    for (const auto device : devices) {
      const auto affinity = device == lane.device ? lane.affinity : Affinity{};
      if (auto task = schedules_[device].take(affinity, exclusive)) {
        return Assignment{device, std::move(*task)};
      }
    }
    return std::nullopt;
  }

  std::optional<Assignment> await_assignment(Lane& lane) {
    std::unique_lock lock(mutex_);
    for (; !stopping_; changed_.wait(lock)) {
      if (running_alone_) continue;
      auto assignment = find_assignment(lane, false);
      if (!assignment && running_ == 0) {
        assignment = find_assignment(lane, true);
        if (!assignment) break;
        running_alone_ = true;
      }
      if (!assignment) continue;
      ++running_;
      if (lane.device) --lanes_on_[*lane.device];
      ++lanes_on_[assignment->device];
      report_progress(assignment->task);
      return assignment;
    }
    return std::nullopt;
  }

  void report_progress(const Task& task) const {
    if (!settings_.progress) return;
    std::size_t done = 0;
    for (const auto& schedule : schedules_) done += schedule.finished();
    settings_.progress(done, plan_.size() * schedules_.size(), plan_[task.position].probe->id);
  }

  void attach(Lane& lane, std::size_t device) const {
    lane.device = device;
    lane.examiner.emplace(targets_[device],
                          ExaminerSettings{settings_.keep_logs, relies_on_smoke_test_});
    lane.affinity = {};
  }

  // The smoke test keeps only one lane busy. Meanwhile the others can wait for their contexts.
  void warm_up(Lane& lane, std::size_t number) {
    if (number < targets_.size() || targets_.empty() || plan_.size() < probes_worth_warming_up_for)
      return;
    attach(lane, number % targets_.size());
    lane.examiner->warm_up();
    const std::lock_guard lock(mutex_);
    ++lanes_on_[*lane.device];
  }

  void perform(Lane& lane, const Assignment& assignment) {
    if (lane.device != assignment.device) attach(lane, assignment.device);
    auto& examiner = *lane.examiner;
    const auto& task = assignment.task;
    const auto& planned = plan_[task.position];
    Sighting sighting{.job = task.sighting.job};
    if (task.is_confirmation) {
      const auto batch = batch_of(task.sighting.attempt);
      if (batch.empty() || batch != lane.affinity.batch) examiner.retire_worker();
      sighting.attempt = confirm(examiner, *planned.probe, task.sighting);
      lane.affinity = {.batch = batch};
    } else {
      auto history = examiner.history();
      sighting.attempt = examiner.run(*planned.probe, sighting.job);
      if (sighting.attempt.result.failed()) sighting.history = std::move(history);
      lane.affinity = {.program = planned.program};
    }
    lane.affinity.is_fresh = examiner.history().empty();
    const bool device_is_lost = sighting.attempt.result.outcome == Outcome::timeout &&
                                sighting.attempt.result.repeatability == Repeatability::always &&
                                area_of(planned.probe->id) != "smoke" && !examiner.is_healthy();
    record(assignment, std::move(sighting), device_is_lost);
  }

  void record(const Assignment& assignment, Sighting sighting, bool device_is_lost) {
    const std::lock_guard lock(mutex_);
    auto& schedule = schedules_[assignment.device];
    const auto position = assignment.task.position;
    if (!assignment.task.is_confirmation) schedule.record_first(position, sighting);
    if (assignment.task.is_confirmation || !settings_.confirm) {
      schedule.record_final(position, std::move(sighting.attempt));
    }
    if (device_is_lost) {
      schedule.abandon("the device stopped working after " + plan_[position].probe->id +
                       " timed out");
    }
    --running_;
    running_alone_ = false;
    changed_.notify_all();
  }

  const std::vector<Target>& targets_;
  const Plan& plan_;
  const RunSettings& settings_;
  bool relies_on_smoke_test_ = true;

  std::mutex mutex_;  // guards all below
  std::condition_variable changed_;
  std::vector<Schedule> schedules_;
  std::vector<int> lanes_on_;
  std::size_t running_ = 0;
  bool running_alone_ = false;
  bool stopping_ = false;
};

}  // namespace

std::vector<Findings> probe_devices(const std::vector<Target>& targets, const Plan& plan,
                                    const RunSettings& settings) {
  return Supervisor(targets, plan, settings).run();
}

}  // namespace clprobe

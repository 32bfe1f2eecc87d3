#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

#include "runner/findings.hpp"

namespace clprobe {

// What a lane may do instead of a task.
enum class Chore : std::uint8_t { none, start_fresh_worker, start_probing_worker, end_worker };

struct Assignment {
  std::size_t device = 0;
  Chore chore = Chore::none;
  std::optional<Task> task;
  bool keeps_worker = false;
};

// What has come of an assignment.
struct Completion {
  Sighting sighting;
  Pace::Duration taken{};
  bool has_worker = false;
  bool device_is_lost = false;
};

struct Staffing {
  std::size_t jobs = 1;
  // One lane more, only for probes that sleep, so that they leave no core idle.
  bool has_sleeping_lane = false;

  std::size_t lanes() const { return jobs + (has_sleeping_lane ? 1 : 0); }
};

// Hands the tasks of all devices out to lanes, each of which has one worker at a time. It starts
// nothing itself, and is not thread-safe.
class Dispatcher {
 public:
  Dispatcher(const Plan& plan, const std::vector<Claims>& devices, const Staffing& staffing,
             bool confirm);

  // None while the lane has nothing to do.
  const std::optional<Assignment>& assignment(std::size_t lane) const {
    return lanes_[lane].assignment;
  }
  void complete(std::size_t lane, Completion completion);

  bool is_finished() const;
  std::size_t probes_done() const;
  std::vector<Findings> findings() const;

 private:
  struct Lane {
    std::size_t device = 0;
    Seat seat;
    std::optional<Assignment> assignment;
  };
  struct Choice {
    Lane* lane;
    std::size_t device;
    Opening opening;
    // A lane's own device first, where its worker is warm, and then the least attended.
    std::tuple<bool, std::ptrdiff_t, Urgency, std::size_t, bool> rank;
  };

  void start_workers();
  static void start_worker(Lane& lane, Duty duty);
  void assign_work();
  void assign_chores();
  bool is_for_sleeping(const Lane& lane) const;
  Crew crew_of(std::size_t device) const;
  std::optional<Choice> best_choice(bool exclusive);
  void assign(const Choice& choice);
  void record(Lane& lane, const Task& task, bool kept_worker, Completion completion);

  const Plan& plan_;
  std::size_t jobs_;
  bool confirm_;
  bool starts_ahead_ = false;  // workers, in a long run, until one fails to start
  std::vector<Schedule> schedules_;
  std::vector<Pace> paces_;
  std::vector<Lane> lanes_;
};

}  // namespace clprobe

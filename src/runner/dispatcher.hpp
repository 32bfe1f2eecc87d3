#pragma once

#include <cstddef>
#include <optional>
#include <tuple>
#include <vector>

#include "runner/findings.hpp"

namespace clprobe {

struct Assignment {
  std::size_t device = 0;
  std::optional<Task> task;  // with none, the lane only starts a worker
  bool keeps_worker = false;
};

// What has come of an assignment.
struct Completion {
  Sighting sighting;
  Pace::Duration taken{};
  bool has_worker = false;
  bool device_is_lost = false;
};

// Hands the tasks of all devices out to lanes, each of which has one worker at a time. It starts
// nothing itself, and is not thread-safe.
class Dispatcher {
 public:
  Dispatcher(const Plan& plan, const std::vector<Claims>& devices, std::size_t lanes, bool confirm);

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
    std::optional<std::size_t> device;
    Seat seat;
    std::optional<Assignment> assignment;
  };
  struct Choice {
    Lane* lane;
    std::size_t device;
    Opening opening;
    // A lane's own device first, where its worker is warm, and then the least attended.
    std::tuple<bool, std::ptrdiff_t, Urgency> rank;
  };

  void assign_work();
  std::optional<Choice> best_choice(bool exclusive);
  void assign(const Choice& choice);
  void record(Lane& lane, const Assignment& assignment, Completion completion);

  const Plan& plan_;
  bool confirm_;
  std::vector<Schedule> schedules_;
  std::vector<Pace> paces_;
  std::vector<Lane> lanes_;
};

}  // namespace clprobe

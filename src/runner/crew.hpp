#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <functional>
#include <set>
#include <vector>

#include "runner/duty.hpp"
#include "runner/plan.hpp"

// Which worker should do what next. It decides only how long a run takes, never an outcome.
namespace clprobe {

// A task that could start now.
struct Opening {
  std::size_t position;
  Duty duty;
};

// The place of one worker.
struct Seat {
  bool has_worker = false;
  Duty duty = Duty::fresh;
  bool is_starting_worker = false;
  const PlannedProbe* at_work_on = nullptr;
  std::set<std::size_t> programs;  // that its worker has built, as PlannedProbe::program
};

// How long things have taken on one device so far.
class Pace {
 public:
  using Duration = std::chrono::steady_clock::duration;

  // A part of what it takes a worker to run its first kernel.
  void count_start_up(Duration taken) { start_up_ += taken; }
  void count_task(Duty duty, Duration taken);
  // Whether so many tasks would keep a worker busy for longer than another takes to start.
  bool outlasts_start_up(Duty duty, std::size_t tasks) const;

 private:
  Duration start_up_{};
  std::array<Duration, duty_count> taken_{};
  std::array<Duration::rep, duty_count> tasks_{};
};

// The later of two goes first.
enum class Urgency : std::uint8_t {
  never,
  builds_again,    // another worker has its program
  costs_a_worker,  // which may yet end by itself, in a crash
  last_use_of_a_worker,
  ordinary,
  awaited,
  early,
  is_built,
  is_built_and_awaited,
  waits_for_a_worker,  // others can work meanwhile
  same_duty,
  // For a seat without a used worker. What may leave it so again goes first.
  is_fresh,
  may_end_fresh_worker,
  needs_fresh_worker,
  has_fresh_worker,
};

using DutyCounts = std::array<std::size_t, duty_count>;

// How many of a device's seats are kept from probing, for tasks that need a fresh worker.
std::size_t spare_seats(std::size_t seats);

// The seats on one device, at one moment.
class Crew {
 public:
  Crew(const Plan& plan, std::vector<const Seat*> seats, const Pace& pace,
       const DutyCounts& backlog);

  std::size_t size() const { return seats_.size(); }
  // Unless a seat is at work, some seat of the crew can always take an opening on.
  Urgency urgency(const Opening& opening, const Seat& seat) const;
  // Whether the seat is kept for tasks that need a fresh worker.
  bool is_spare(const Seat& seat) const;
  // Whether to start a worker before there is a task for it.
  bool has_time_to_start_ahead() const;
  // Whether probes are left, and no worker for them.
  bool lacks_a_prober() const;
  // Whether the fresh workers that are on their way suffice for these openings.
  bool expects_workers_for(const std::vector<Opening>& openings) const;
  // Whether the worker of an idle seat is no longer worth keeping.
  bool can_do_without(const Seat& seat) const;

 private:
  Urgency urgency_of_probing(const PlannedProbe& planned, const Seat& seat) const;
  Urgency urgency_of_risk(const Seat& seat) const;
  bool is_large() const { return spare_seats(size()) > 0; }
  std::size_t on(Duty duty) const;
  std::size_t count(const std::function<bool(const Seat&)>& is_counted) const;
  std::size_t waiting_for(Duty duty) const;
  bool is_near_the_end() const;
  bool wants_another(Duty duty) const;
  Urgency last_resort() const;

  const Plan& plan_;
  std::vector<const Seat*> seats_;
  const Pace& pace_;
  DutyCounts backlog_;
  DutyCounts on_duty_{};
};

}  // namespace clprobe

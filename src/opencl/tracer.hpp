#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "model/result.hpp"
#include "model/trace.hpp"

namespace clprobe {

// Where a probe is, for the report of a worker that dies there.
struct Whereabouts {
  std::string case_label;
  Severity severity = Severity::violation;
  bool shared_program = false;
};

struct Position {
  std::string call;     // the latest that is under way, or else the last; "" before the first
  bool inside = false;  // it has not returned
  Whereabouts whereabouts;
  std::chrono::steady_clock::time_point entered;  // the call, by a clock that all processes share
};

// Hears of every call before it is made, since the call may be the last that this process makes.
// It passes all on and keeps no history. Any thread may use it.
class Tracer {
 public:
  using Clock = std::chrono::steady_clock;
  // One thread at a time calls these.
  struct Listeners {
    std::function<void(const Position&)> moved = [](const Position&) {};
    std::function<void()> began_case = [] {};
    // What comes next takes so many seconds at most, unless it hangs. None ends that.
    std::function<void(std::optional<double>)> expects = [](std::optional<double>) {};
    std::function<void(const trace::Step&)> stepped;  // none turns tracing off
  };

  // Only while no other thread uses the tracer.
  Listeners listeners;

  void entering(const char* call);
  void returned(const char* call);
  void moved_to(const Whereabouts& whereabouts);
  bool is_tracing() const { return listeners.stepped != nullptr; }
  void record(const trace::Step& step);
  trace::VariableId new_id() { return next_id_++; }
  // For how long some call has been under way since this was last asked.
  Clock::duration take_time_in_driver();

 private:
  std::atomic<trace::VariableId> next_id_ = 0;
  std::mutex mutex_;  // guards all below
  Position position_;
  std::vector<const char*> under_way_;
  Clock::time_point busy_since_;
  Clock::duration in_driver_{};
};

}  // namespace clprobe

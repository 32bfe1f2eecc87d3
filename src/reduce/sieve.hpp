#pragma once

#include "reduce/fault.hpp"

namespace clprobe::reduce {

// The cheap check of candidates, which stops at the first objection. Whatever could hang or harm
// the home device comes to light on Oclgrind or on the reference first.
class Sieve {
 public:
  // Each adds to those before it.
  enum class Rigour : std::uint8_t {
    quick,      // Oclgrind alone says what is right, if it runs the whole launch
    witnesses,  // every one of them has to get it right
    alone,      // in a program of its own
    guards,     // even if Oclgrind has seen nothing
  };

  // What the caller hears of the candidates, by their positions.
  struct Listener {
    std::function<bool(std::size_t)> is_wanted = [](std::size_t) { return true; };
    std::function<void(std::size_t)> on_failure_at_home = [](std::size_t) {};
  };

  Sieve(Replayer& replayer, const Fault& fault);

  // Gives up the checks that even this candidate fails, which does what the user's kernel does.
  // False if it does not show the fault, or if a GPU would be left without protection.
  bool adapt_to(const Candidate& start);

  // Whether the work-items of that candidate have not all passed the same barriers.
  bool doubts_barriers() const { return given_up_.contains(Check::barriers); }

  // Whether each still fails. None for one that was not wanted. Any thread may call it.
  std::vector<std::optional<bool>> sift(const std::vector<const Candidate*>& candidates,
                                        Rigour rigour, const Listener& listener) const;
  bool still_fails(const Candidate& candidate, Rigour rigour) const;

 private:
  enum class Check : std::uint8_t {
    fault,
    sharing,
    trips,
    bounding,
    pointers,
    barriers,
    guards,
    logs,
    logged_stores,
    oclgrind,
    equal_stores,
    second_opinion,
    uninitialised,
    stores,
    unwanted,
  };
  class Batch;

  std::optional<Check> objection_to_build(const Candidate& candidate, Rigour rigour) const;

  Replayer& replayer_;
  const Fault& fault_;
  bool protects_gpu_;
  std::set<Check> given_up_;
  std::uint64_t trips_ = 0;
};

}  // namespace clprobe::reduce

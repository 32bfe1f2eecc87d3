#pragma once

#include <chrono>

#include "reduce/sieve.hpp"

namespace clprobe::reduce {

using Clock = std::chrono::steady_clock;

struct Effort {
  Clock::time_point deadline;
  std::size_t workers = 1;
  std::function<void(const std::string&)> show_progress;

  bool has_time() const { return Clock::now() < deadline; }
};

// Cuts a user's failing test down. Candidates go through the sieve. Now and then the best one goes
// through it more strictly, and seldom it gets the full check.
class Reduction {
 public:
  Reduction(Replayer& replayer, const Fault& fault, std::string folder);

  // An interrupt loses nothing, and a later call goes on from there.
  void search(const Effort& effort);
  // Checks the best candidate in full, and goes back to the last one that passes if it does not.
  // Without time, any that passes will do.
  void settle(const Effort& effort);

  // After that: the smallest that has passed the full check, at worst the user's own. If even that
  // has not, the reason.
  const std::variant<Fault, NoFault>& smallest() const { return smallest_; }
  // Its tokens know their lines in the user's files.
  const Tokens& tokens() const { return history_.front().tokens; }
  // What speaks against the kernel itself, as sentences.
  text::Strings doubts() const;
  std::size_t candidates() const { return verdicts_.size(); }
  // Whether no cut is left to try.
  bool is_complete() const { return is_complete_; }
  bool has_started() const { return has_started_; }

 private:
  using Rigour = Sieve::Rigour;

  bool start();
  std::vector<std::function<void(Candidate&)>> untried_edits(const Candidate& candidate,
                                                             std::size_t enough);
  std::vector<std::size_t> still_failing(const Candidate& best,
                                         const std::vector<Candidate>& candidates,
                                         const Effort& effort);
  std::optional<Fault> checked(const Candidate& candidate);
  const std::variant<Fault, NoFault>& with_experiments();
  bool go_back(std::size_t good, const Effort& effort,
               const std::function<bool(const Candidate&)>& passes);
  void forget_progress();
  bool confirm(Rigour rigour, const Effort& effort);

  Replayer& replayer_;
  const Fault& fault_;
  std::string folder_;
  Sieve sieve_;
  Rigour rigour_ = Rigour::quick;
  std::optional<std::variant<Fault, NoFault>> with_experiments_;  // the user's own test
  std::variant<Fault, NoFault> smallest_;
  std::vector<Candidate> history_;  // since the last that has passed the full check
  std::size_t confirmed_ = 1;       // of those
  bool is_front_checked_ = false;
  std::set<std::size_t> tried_;           // cuts, since all were last tried
  std::map<std::size_t, bool> verdicts_;  // by fingerprint
  std::chrono::milliseconds patience_{};
  bool checks_each_in_full_ = false;
  bool is_complete_ = false;
  bool has_started_ = false;
};

}  // namespace clprobe::reduce

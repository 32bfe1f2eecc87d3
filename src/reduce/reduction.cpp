#include "reduce/reduction.hpp"

#include <algorithm>
#include <mutex>

#include "reduce/cuts.hpp"
#include "reduce/doubts.hpp"
#include "reduce/layout.hpp"
#include "reduce/macros.hpp"
#include "reduce/search.hpp"
#include "reduce/unused.hpp"
#include "text/format.hpp"

namespace clprobe::reduce {
namespace {

Parts unused_in(Candidate candidate) { return remove_unused(candidate); }

// Such code may be what the fault needs, so other cuts leave it alone.
Cuts unused_cuts(const Candidate& candidate) {
  const auto all = unused_in(candidate);
  if (all.empty()) return {};
  Cuts cuts{{{}, [](Candidate& one) { remove_unused(one); }, "unused"}};
  for (const auto* part : all) {
    auto rest = all;
    rest.erase(part);
    cuts.push_back({{},
                    [rest = std::move(rest)](Candidate& one) { remove_unused(one, rest); },
                    text::format("{}", static_cast<const void*>(part))});
  }
  return cuts;
}

constexpr std::array kinds_of_cuts{macro_cuts,  group_cuts,    unused_cuts,     statement_cuts,
                                   launch_cuts, inlining_cuts, expression_cuts, declaration_cuts,
                                   data_cuts,   leaf_cuts};

// More make the compiler slow, and most of them needless.
constexpr std::size_t candidates_in_a_lane = 12;
constexpr std::size_t fewest_in_a_lane = 3;
// From here on a needless candidate costs more than one more program.
constexpr std::size_t tokens_of_a_long_kernel = 400;

// The positions of its tokens that a candidate no longer has.
std::vector<std::size_t> lost_by(const Candidate& candidate, const Candidate& best) {
  std::unordered_set<const char*> kept;
  for (const auto& token : candidate.tokens) kept.insert(token.text.data());
  std::vector<std::size_t> lost;
  for (std::size_t i = 0; i < best.tokens.size(); ++i) {
    if (!kept.contains(best.tokens[i].text.data())) lost.push_back(i);
  }
  return lost;
}

// Does something now and then, so that it takes no more than a share of the time.
class Checkpoint {
 public:
  explicit Checkpoint(Clock::duration least_rest) : least_rest_(least_rest) {}

  bool is_due() const { return Clock::now() > due_; }
  void pass(const std::function<void()>& check) {
    constexpr int rest = 6;  // times as long as the check
    const auto start = Clock::now();
    check();
    due_ = Clock::now() + std::max(least_rest_, rest * (Clock::now() - start));
  }

 private:
  Clock::duration least_rest_;
  Clock::time_point due_ = Clock::now() + least_rest_;
};

std::size_t key_of(const Cut& cut) {
  auto words = cut.name;
  for (const auto& [first, last, with] : cut.splices) {
    words +=
        text::format(" {} {}", static_cast<const void*>(first), static_cast<const void*>(last));
    for (const auto& token : with) words += token.text;
  }
  return std::hash<std::string>()(words);
}

}  // namespace

Reduction::Reduction(Replayer& replayer, const Fault& fault, std::string folder)
    : replayer_(replayer),
      fault_(fault),
      folder_(std::move(folder)),
      sieve_(replayer, fault),
      smallest_(fault),
      history_{candidate_of(fault.test, fault.view, folder_)} {}

// Without macros the cuts see all of the code. But the fault may not survive that.
bool Reduction::start() {
  const auto first = history_.front();
  auto plain = first;
  plain.tokens = with_macros_inlined(plain.tokens);
  auto lean = plain;
  remove_unused_definitions(lean);
  replayer_.set_patience(std::nullopt);
  for (const auto& candidate : {lean, plain, first}) {
    const auto begin = Clock::now();
    if (!sieve_.adapt_to(candidate)) continue;
    history_ = {candidate};
    // A candidate that hangs must not eat the search. None is much slower than the first.
    patience_ = patience_with_a_hang +
                std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - begin);
    return true;
  }
  return false;
}

// Of the first kinds that have enough. What a cut leaves unused goes with it.
std::vector<Edit<Candidate>> Reduction::untried_edits(const Candidate& candidate,
                                                      std::size_t enough) {
  const auto spared = std::make_shared<const Parts>(unused_in(candidate));
  std::vector<Edit<Candidate>> edits;
  for (const auto cuts_of : kinds_of_cuts) {
    for (auto& cut : cuts_of(candidate)) {
      const auto key = key_of(cut);
      if (tried_.contains(key)) continue;
      edits.emplace_back([this, key, spared, own = std::move(cut)](Candidate& one) {
        tried_.insert(key);
        if (!make_splices(one.tokens, own.splices)) return;
        if (own.also) own.also(one);
        if (!own.splices.empty()) remove_unused(one, *spared);
      });
    }
    // All other cuts are cheaper after those of macros and groups.
    if (edits.size() >= (cuts_of == macro_cuts || cuts_of == group_cuts ? 1 : enough)) break;
  }
  return edits;
}

// A candidate is needless once another one fails that has lost all that it has lost.
std::vector<std::size_t> Reduction::still_failing(const Candidate& best,
                                                  const std::vector<Candidate>& candidates,
                                                  const Effort& effort) {
  std::vector<std::size_t> failing;
  std::vector<std::size_t> open;
  std::vector<std::vector<std::size_t>> lost;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    lost.push_back(lost_by(candidates[i], best));
    const auto known = verdicts_.find(fingerprint_of(candidates[i]));
    if (known == verdicts_.end() || known->second)
      (known == verdicts_.end() ? open : failing).push_back(i);
  }
  const auto is_needless = [&](std::size_t i, const std::vector<std::size_t>& given) {
    return !lost[i].empty() && std::any_of(given.begin(), given.end(), [&](std::size_t other) {
      return std::includes(lost[other].begin(), lost[other].end(), lost[i].begin(), lost[i].end());
    });
  };
  replayer_.set_patience(patience_);
  while (effort.has_time() && !(checks_each_in_full_ && !failing.empty())) {
    std::erase_if(open, [&](std::size_t i) { return is_needless(i, failing); });
    if (open.empty()) break;
    std::vector<std::size_t> round;
    for (const auto i : open) {
      if (!is_needless(i, round)) round.push_back(i);
    }
    if (round.size() > 1 && best.tokens.size() < tokens_of_a_long_kernel) round = open;
    const auto lanes = std::min(effort.workers, (round.size() - 1) / fewest_in_a_lane + 1);
    std::vector<std::optional<bool>> verdicts(round.size());
    auto hopeful = failing;
    std::mutex mutex;
    Replayer::in_lanes(lanes, [&](std::size_t lane) {
      std::vector<const Candidate*> own;
      for (auto i = lane; i < round.size(); i += lanes) own.push_back(&candidates[round[i]]);
      const Sieve::Listener listener{[&](std::size_t i) {
                                       const std::lock_guard lock(mutex);
                                       return effort.has_time() &&
                                              !is_needless(round[lane + i * lanes], hopeful);
                                     },
                                     [&](std::size_t i) {
                                       const std::lock_guard lock(mutex);
                                       hopeful.push_back(round[lane + i * lanes]);
                                     }};
      const auto found = sieve_.sift(own, rigour_, listener);
      for (std::size_t i = 0; i < found.size(); ++i) verdicts[lane + i * lanes] = found[i];
    });
    for (std::size_t i = 0; i < round.size(); ++i) {
      auto verdict = verdicts[i];
      const auto& candidate = candidates[round[i]];
      if (verdict == true && checks_each_in_full_) {
        verdict = failing.empty() && effort.has_time()
                      ? std::optional(checked(candidate).has_value())
                      : std::nullopt;
      }
      if (!verdict) continue;
      std::erase(open, round[i]);
      if ((verdicts_[fingerprint_of(candidate)] = *verdict)) failing.push_back(round[i]);
    }
  }
  std::sort(failing.begin(), failing.end());
  return failing;
}

text::Strings Reduction::doubts() const {
  auto all = doubts_in(history_.front());
  if (sieve_.doubts_barriers())
    all.emplace_back("Some work-items may not reach a barrier that others reach.");
  return all;
}

const std::variant<Fault, NoFault>& Reduction::with_experiments() {
  if (!with_experiments_) {
    with_experiments_ =
        fault_.has_had_experiments ? fault_ : examine(replayer_, fault_.home, fault_.test, folder_);
  }
  return *with_experiments_;
}

std::optional<Fault> Reduction::checked(const Candidate& candidate) {
  replayer_.set_patience(fault_.seen.is(Failure::Kind::hang) ? std::optional(patience_with_a_hang)
                                                             : std::nullopt);
  const auto& witnesses = fault_.witnesses;
  auto found = examine(replayer_, fault_.home, test_of(candidate, *fault_.test.program), folder_,
                       witnesses.empty() ? std::nullopt : std::optional(witnesses.front()));
  auto* fault = std::get_if<Fault>(&found);
  if (fault == nullptr) return std::nullopt;
  // The experiments may be just as unsure of the user's own kernel.
  const auto* first =
      is_same_fault(fault_, *fault) ? &fault_ : std::get_if<Fault>(&with_experiments());
  if (first == nullptr || !is_same_fault(*first, *fault)) return std::nullopt;
  return std::move(*fault);
}

// To the last of the history that passes, which the first `good` are known to do. False if that is
// not the best.
bool Reduction::go_back(std::size_t good, const Effort& effort,
                        const std::function<bool(const Candidate&)>& passes) {
  const auto count = history_.size();
  const auto known = good;
  for (auto bad = count, next = count - 1; good < bad && (good == known || effort.has_time());
       next = (good + bad) / 2) {
    if (passes(history_[next])) {
      good = next + 1;
    } else {
      bad = next;
    }
  }
  history_.resize(confirmed_ = std::max<std::size_t>(good, 1));
  if (good == count) return true;
  forget_progress();
  return false;
}

void Reduction::forget_progress() {
  std::erase_if(verdicts_, [](const auto& entry) { return entry.second; });
  tried_.clear();
  is_complete_ = false;
}

// If the best does not stand up to this, the search is stricter from then on.
bool Reduction::confirm(Rigour rigour, const Effort& effort) {
  replayer_.set_patience(patience_);
  if (go_back(confirmed_, effort, [&](auto& one) { return sieve_.still_fails(one, rigour); }))
    return true;
  rigour_ = std::max(rigour_, rigour_ == Rigour::quick ? Rigour::witnesses : Rigour::alone);
  return false;
}

void Reduction::settle(const Effort& effort) {
  const auto passes = [&](const Candidate& candidate) {
    auto fault = checked(candidate);
    if (fault) smallest_ = std::move(*fault);
    is_front_checked_ |= fault.has_value();
    return fault.has_value();
  };
  const std::size_t known = is_front_checked_ ? 1 : 0;
  if (has_started_ && history_.size() > known) {
    confirm(Rigour::alone, effort);
    if (history_.size() > known && !passes(history_.back())) {
      // The sieve is the quicker way back, if it can see what is amiss.
      rigour_ = Rigour::guards;
      confirmed_ = 1;
      if (confirm(rigour_, effort)) {
        checks_each_in_full_ = true;
        if (history_.size() > 1) history_.pop_back();
      }
      go_back(known, effort, passes);
      forget_progress();
    }
    history_.erase(history_.begin(), history_.end() - 1);
    confirmed_ = 1;
  }
  if (!is_front_checked_) smallest_ = with_experiments();
}

void Reduction::search(const Effort& effort) {
  has_started_ = has_started_ || start();
  if (!has_started_) return;
  auto best = history_.back();
  Checkpoint confirmation(std::chrono::seconds(4));
  Checkpoint full_check(std::chrono::seconds(60));
  const auto note_progress = [&] {
    if (weight_of(best) < weight_of(history_.back())) history_.push_back(best);
    effort.show_progress(text::format(
        "Reducing: {} after {}", text::counted(text::count(laid_out(best.tokens), "\n"), "line"),
        text::counted(candidates(), "candidate")));
  };
  const auto at_once = std::min<std::size_t>(effort.workers, 4) * candidates_in_a_lane;
  const Rules<Candidate> rules{[&](Candidate& one) { return untried_edits(one, at_once / 2); },
                               [](const Candidate& one) { return weight_of(one); },
                               [&](const Candidate& one) {
                                 return doubts_in(one).size() > doubts_in(best).size()
                                            ? std::nullopt
                                            : std::optional(fingerprint_of(one));
                               }};
  const Trials<Candidate> trials{
      [&](const auto& candidates) { return still_failing(best, candidates, effort); },
      [&] {
        note_progress();
        return effort.has_time() && !confirmation.is_due();
      },
      at_once};
  for (auto weight_at_start = weight_of(best); effort.has_time() && !is_complete_;) {
    Search(best, rules, trials).run();
    note_progress();
    if (effort.has_time() && untried_edits(best, 1).empty()) {
      is_complete_ = std::exchange(weight_at_start, weight_of(best)) == weight_of(best);
      tried_.clear();
    }
    if (is_complete_ || full_check.is_due()) {
      effort.show_progress("Checking the smallest kernel so far");
      full_check.pass([&] { settle(effort); });
    }
    if (confirmation.is_due()) confirmation.pass([&] { confirm(Rigour::alone, effort); });
    best = history_.back();
  }
}

}  // namespace clprobe::reduce

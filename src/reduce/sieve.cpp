#include "reduce/sieve.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <span>

#include "experiment/logs.hpp"
#include "experiment/oclgrind.hpp"
#include "experiment/open_values.hpp"
#include "experiment/screening.hpp"
#include "reduce/bounding.hpp"
#include "reduce/sharing.hpp"
#include "runner/symptom.hpp"

namespace clprobe::reduce {
namespace {

using experiment::Output;

bool may_leave_unset(const Candidate& candidate) {
  const auto variables = Shape(candidate.tokens).variables();
  const auto& arguments = candidate.launch.value().arguments;
  return std::any_of(arguments.begin(), arguments.end(),
                     [](const auto& one) { return one.is_local(); }) ||
         std::any_of(variables.begin(), variables.end(), [](const Variable& one) {
           return one.statement.size() > 0 && !one.declarator.is_initialised;
         });
}

// Guards check only the subscripts of arrays and arguments.
bool has_own_pointers(const Candidate& candidate) {
  const Shape shape(candidate.tokens);
  const auto* kernel = shape.function_named(candidate.kernel());
  const auto variables = shape.variables();
  return std::any_of(variables.begin(), variables.end(), [&](const Variable& one) {
    return one.declarator.is_pointer &&
           (one.statement.size() > 0 || kernel == nullptr || one.scope_end != kernel->end);
  });
}

bool has_changed(const std::pair<const std::size_t, Output::Memory>& entry) {
  return entry.second.after != entry.second.before;
}

}  // namespace

// Takes candidates through the steps together.
class Sieve::Batch {
 public:
  struct Entry {
    const Candidate& candidate;
    bool is_start = false;
    std::optional<Check> objection = {};
    std::optional<Candidate> bounded = {};
    bool checks_pointers = false;
    bool is_cleared = false;  // Oclgrind has run all of it, with all of its checks
    experiment::Trials* inspected = nullptr;
    const Output* right = nullptr;
    const Output* own = nullptr;
    experiment::Trials* trials = nullptr;  // in the program of the step that is under way

    Check bounds() const { return checks_pointers ? Check::pointers : Check::bounding; }
    const Candidate& text(bool with_bounds) const {
      return with_bounds && bounded ? *bounded : candidate;
    }
  };

  Batch(const Sieve& sieve, std::vector<Entry>& entries, Rigour rigour, const Listener& listener)
      : sieve_(sieve), entries_(entries), rigour_(rigour), listener_(listener) {}

  void run() {
    const bool is_on_gpu = replayer_.is_gpu(reference_.device);
    for (auto& entry : entries_) {
      entry.objection = is_wanted(entry) ? bound(entry, is_on_gpu) : Check::unwanted;
      if (!entry.objection && inspects()) entry.objection = inspect(entry, !is_on_gpu);
    }
    step(reference_, true, &Batch::run_reference, [](auto& one) { return one.right == nullptr; });
    // Guards cost more than any other build, and Oclgrind sees what they see.
    const auto needs_guards = [&](const Entry& one) {
      return makes(Check::guards) &&
             (rigour_ == Rigour::guards ||
              !(sieve_.protects_gpu_ ? one.is_cleared : inspects() && makes(Check::uninitialised)));
    };
    const auto seek_mistakes = [&] {
      step(reference_, false, &Batch::run_with_guards, needs_guards);
      for (auto& entry : entries_) {
        if (!entry.objection && !entry.is_cleared)
          entry.objection = count_barriers(entry, is_on_gpu);
      }
    };
    if (sieve_.protects_gpu_) seek_mistakes();
    step({fault_.home}, false, &Batch::run_at_home, [](auto&) { return true; });
    if (!sieve_.protects_gpu_) seek_mistakes();
    step(reference_, false, &Batch::explain, [&](auto& one) { return may_be_open(one); });
    for (const auto& witness : fault_.witnesses) {
      asked_ = witness;
      step(witness, false, &Batch::ask_witness, [&](auto&) { return rigour_ > Rigour::quick; });
    }
  }

 private:
  using Entries = std::vector<Entry*>;

  bool makes(Check check) const { return !sieve_.given_up_.contains(check); }
  bool may_share() const { return rigour_ < Rigour::alone && makes(Check::sharing); }
  bool inspects() const { return makes(Check::oclgrind) && replayer_.oclgrind(); }
  std::size_t position_of(const Entry& entry) const { return &entry - entries_.data(); }
  bool is_wanted(const Entry& entry) const { return listener_.is_wanted(position_of(entry)); }

  // Gives them one program. One that does not build must not take the others with it.
  void share(std::span<Entry* const> entries, const Build& build, bool with_bounds) {
    std::vector<const Candidate*> texts;
    for (const auto* entry : entries) texts.push_back(&entry->text(with_bounds));
    // The fault may not survive company, which the start has to show.
    auto company = entries.front()->is_start && build == Build{fault_.home} && may_share() &&
                           terms_of_sharing(*texts.front())
                       ? std::optional(*texts.front())
                       : std::nullopt;
    if (company) company->tokens.push_back(new_tokens(";").front());
    auto shared =
        shared_source_of(company ? std::vector<const Candidate*>{&*company, texts.front()} : texts);
    if (company) shared.kernels.erase(shared.kernels.begin());
    const auto program = program_of(*texts.front(), *fault_.test.program, std::move(shared.text));
    if (entries.size() > 1 &&
        !replayer_.run(build, {program, launch::KernelTest::Check::build}).passed()) {
      share(entries.first(entries.size() / 2), build, with_bounds);
      return share(entries.subspan(entries.size() / 2), build, with_bounds);
    }
    programs_.emplace_back(program, replayer_, fault_.home);
    for (std::size_t i = 0; i < entries.size(); ++i) {
      auto launch = texts[i]->launch.value();
      launch.kernel = shared.kernels[i];
      auto& trials = trials_.emplace_back(replayer_, programs_.back(), std::move(launch), false);
      for (std::size_t index = 0; index < texts[i]->origins.size(); ++index) {
        const auto known = fault_.readings.find(texts[i]->origins[index]);
        trials.assume(index,
                      known != fault_.readings.end() ? known->second : experiment::Reading());
      }
      entries[i]->trials = &trials;
    }
  }

  // For those that are still in the running, and need it.
  void step(const Build& build, bool with_bounds, std::optional<Check> (Batch::*check)(Entry&),
            const std::function<bool(Entry&)>& needs_it) {
    Entries all;
    std::map<std::string, Entries> by_terms;
    for (auto& entry : entries_) {
      if (entry.objection || !needs_it(entry)) continue;
      all.push_back(&entry);
      const auto terms = may_share() ? terms_of_sharing(entry.text(with_bounds)) : std::nullopt;
      by_terms[terms.value_or("#" + std::to_string(all.size()))].push_back(&entry);
    }
    for (const auto& [terms, entries] : by_terms) share(entries, build, with_bounds);
    for (auto* entry : all) {
      const bool may_skip = entry->own == nullptr && !is_wanted(*entry);
      entry->objection = may_skip ? Check::unwanted : (this->*check)(*entry);
    }
  }

  // Its loops, and also its accesses if it runs on a GPU or nothing else checks them.
  std::optional<Check> bound(Entry& entry, bool is_on_gpu) const {
    entry.checks_pointers =
        !is_on_gpu && !inspects() && makes(Check::pointers) && has_own_pointers(entry.candidate);
    const bool checks_accesses = is_on_gpu || entry.checks_pointers;
    if (!checks_accesses && !(makes(Check::bounding) && has_loops(entry.candidate)))
      return std::nullopt;
    entry.bounded = bounded(entry.candidate, {sieve_.trips_, checks_accesses});
    return entry.bounded ? std::nullopt : std::optional(entry.bounds());
  }

  // The logs of the guards miss a work-item that returns early.
  std::optional<Check> count_barriers(const Entry& entry, bool is_on_gpu) {
    const auto& launch = entry.candidate.launch.value();
    if (inspects() || !makes(Check::barriers) || launch.local.empty() ||
        !entry.trials->traits.may_diverge)
      return std::nullopt;
    Entry counting{entry.candidate};
    counting.bounded = bounded(entry.candidate, {sieve_.trips_, is_on_gpu, true});
    if (!counting.bounded) return Check::barriers;
    share(std::array{&counting}, reference_, true);
    const auto& output = counting.trials->of({reference_});
    if (output.has_ended() && !have_parted(*output.memories.rbegin()->second.after, launch))
      return std::nullopt;
    return Check::barriers;
  }

  // Its optimiser would hide some mistakes, and imitate others.
  std::optional<Check> inspect(Entry& entry, bool with_bounds) {
    using enum Build::Inspection;
    const Build oclgrind{replayer_.oclgrind().value()};
    share(std::array{&entry}, oclgrind, with_bounds);
    entry.inspected = entry.trials;
    const auto inspected = [&](Build::Inspection inspection) -> const Output& {
      return entry.trials->of({{oclgrind.device, Build::Mode::unoptimised, inspection}});
    };
    const auto& first = inspected(makes(Check::equal_stores) ? equal_stores : some_groups);
    if (with_bounds && first.has_ended() && breaks_bounds(entry, first)) return Check::trips;
    if (!is_silent(first))
      return makes(Check::equal_stores) ? Check::equal_stores : Check::oclgrind;
    const bool has_run_all = groups_in(entry.candidate.launch.value()).value_or(SIZE_MAX) <= 2;
    if (has_run_all && stores_nothing(first)) return Check::stores;
    if (sieve_.protects_gpu_ && !has_run_all && !is_silent(inspected(whole)))
      return Check::oclgrind;
    if (const auto found = sieve_.protects_gpu_ ? seek_unset(entry) : std::nullopt) return found;
    entry.is_cleared = has_run_all && makes(Check::uninitialised);
    if (has_run_all && with_bounds && rigour_ == Rigour::quick && makes(Check::second_opinion)) {
      entry.right = &first;
      if (entry.is_start && !is_right(entry, entry.trials->of({reference_})))
        return Check::second_opinion;
    }
    return std::nullopt;
  }

  // It takes Oclgrind several times as long, so a CPU is asked first.
  std::optional<Check> seek_unset(const Entry& entry) const {
    if (entry.inspected == nullptr || !makes(Check::uninitialised) ||
        !may_leave_unset(entry.candidate) ||
        is_silent(entry.inspected->of({{replayer_.oclgrind().value(), Build::Mode::unoptimised,
                                        Build::Inspection::uninitialised}})))
      return std::nullopt;
    return Check::uninitialised;
  }

  static bool breaks_bounds(const Entry& entry, const Output& output) {
    return entry.bounded && has_broken_bounds(*output.memories.rbegin()->second.after);
  }

  // Such a kernel is seldom wrong.
  bool stores_nothing(const Output& output) const {
    return makes(Check::stores) && fault_.signature.empty() &&
           std::none_of(output.memories.begin(), output.memories.end(), has_changed);
  }

  std::optional<Check> run_reference(Entry& entry) {
    const auto& right = *(entry.right = &entry.trials->of({reference_}));
    if (!right.is_sound()) return entry.bounded ? entry.bounds() : Check::fault;
    if (breaks_bounds(entry, right)) return Check::trips;
    if (stores_nothing(right)) return Check::stores;
    if (!entry.bounded || !entry.is_start) return std::nullopt;
    share(std::array{&entry}, reference_, false);
    return is_right(entry, entry.trials->of({reference_})) ? std::nullopt
                                                           : std::optional(entry.bounds());
  }

  bool is_right(const Entry& entry, const Output& output) const {
    return output.is_sound() && experiment::OpenValues(*entry.trials)
                                    .unexplained(output, *entry.right, {reference_})
                                    .differences.empty();
  }

  // A launch that hangs takes as long as it is given, so it is built before the clock starts.
  Observation run_briefly(const Entry& entry) {
    const auto& trials = *entry.trials;
    const auto program = trials.program.text({}, true).program;
    replayer_.run({fault_.home}, {program, launch::KernelTest::Check::build});
    const std::chrono::milliseconds usual(entry.right->seen.milliseconds.value_or(0));
    const auto least = rigour_ == Rigour::quick ? std::chrono::seconds(1) : patience_with_a_hang;
    return replayer_.run({fault_.home},
                         {program, launch::KernelTest::Check::capture, trials.launch},
                         {least + 2 * usual});
  }

  std::optional<Check> run_at_home(Entry& entry) {
    auto& trials = *entry.trials;
    const auto& own = *(entry.own = fault_.seen.is(Failure::Kind::hang)
                                        ? &hangs_.emplace_back(Output{run_briefly(entry)})
                                        : &trials.plain());
    if (fault_.signature.empty() ? !own.has_ended() || trials.differences(own, *entry.right).empty()
                                 : !own.seen.failure || signature_of(own.seen) != fault_.signature)
      return trials.launch.kernel != entry.candidate.kernel() ? Check::sharing : Check::fault;
    if (const auto found = seek_unset(entry)) return found;
    listener_.on_failure_at_home(position_of(entry));
    return std::nullopt;
  }

  // The experiments on rounding and on atomics cost many builds. A float that is far off seldom
  // has such a cause, so it is left to the full check.
  bool may_be_open(const Entry& entry) const {
    if (!fault_.signature.empty()) return false;
    auto& trials = *entry.trials;
    const auto is_far_off = [&](std::size_t argument, std::size_t offset) {
      const auto& reading = trials.reading_of(argument);
      const auto a = reading.number_at(*entry.own->memories.at(argument).after, offset);
      const auto b = reading.number_at(*entry.right->memories.at(argument).after, offset);
      return reading.scalar_at(offset).type.kind == ElementType::Kind::floating &&
             std::abs(a - b) > std::max(std::abs(a), std::abs(b)) / 4;
    };
    return rigour_ == Rigour::guards ||
           ((trials.traits.has_floats || trials.traits.uses_atomic_results) &&
            experiment::filtered(trials.differences(*entry.own, *entry.right), is_far_off).empty());
  }

  std::optional<Check> explain(Entry& entry) {
    const auto rest =
        experiment::OpenValues(*entry.trials).unexplained(*entry.own, *entry.right, {reference_});
    if (rest.differences.empty() || rest.allowance != experiment::Allowance::none)
      return Check::fault;
    return std::nullopt;
  }

  std::optional<Check> ask_witness(Entry& entry) {
    if (!is_right(entry, entry.trials->of({asked_}))) return Check::fault;
    return std::nullopt;
  }

  std::optional<Check> run_with_guards(Entry& entry) {
    auto& trials = *entry.trials;
    auto variant = changed_all_over(trials, reference_, experiment::pattern_b);
    variant.rewriting.guards.value().logs = makes(Check::logs);
    variant.needs_guards = true;
    const auto& output = trials.of(variant);
    if (!is_right(entry, output) || !is_free_of_signs(trials, output))
      return makes(Check::logs) ? Check::logs : Check::guards;
    if (makes(Check::logged_stores) && has_logs(output) &&
        have_met_at_a_store(output, trials.traits))
      return Check::logged_stores;
    return std::nullopt;
  }

  const Sieve& sieve_;
  Replayer& replayer_ = sieve_.replayer_;
  const Fault& fault_ = sieve_.fault_;
  std::vector<Entry>& entries_;
  Rigour rigour_;
  const Listener& listener_;
  Build reference_ = fault_.witnesses.front();
  Build asked_;
  // What the entries point to.
  std::deque<experiment::Program> programs_;
  std::deque<experiment::Trials> trials_;
  std::deque<Output> hangs_;
};

Sieve::Sieve(Replayer& replayer, const Fault& fault)
    : replayer_(replayer), fault_(fault), protects_gpu_(replayer.is_gpu(fault.home)) {}

// Oclgrind refuses a broken candidate sooner than any other compiler, and survives it.
std::optional<Sieve::Check> Sieve::objection_to_build(const Candidate& candidate,
                                                      Rigour rigour) const {
  const launch::KernelTest test{test_of(candidate, *fault_.test.program).program,
                                launch::KernelTest::Check::build};
  const auto& witnesses = fault_.witnesses;
  const auto refuses = [&](const Build& build) { return !replayer_.run(build, test).passed(); };
  const auto first = std::find_if(witnesses.begin(), witnesses.end(), [&](const Build& one) {
    return one.device == replayer_.oclgrind();
  });
  if (!witnesses.empty() && refuses(first != witnesses.end() ? *first : witnesses.front()))
    return Check::fault;
  const auto seen = replayer_.run({fault_.home}, test);
  if (!seen.failure || signature_of(seen) != fault_.signature ||
      (rigour > Rigour::quick && std::any_of(witnesses.begin(), witnesses.end(), refuses)))
    return Check::fault;
  return std::nullopt;
}

std::vector<std::optional<bool>> Sieve::sift(const std::vector<const Candidate*>& candidates,
                                             Rigour rigour, const Listener& listener) const {
  std::vector<Batch::Entry> entries;
  for (const auto* candidate : candidates) entries.push_back({*candidate});
  if (fault_.test.launch) Batch(*this, entries, rigour, listener).run();
  std::vector<std::optional<bool>> verdicts;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    auto& objection = entries[i].objection;
    if (!fault_.test.launch) {
      objection =
          listener.is_wanted(i) ? objection_to_build(*candidates[i], rigour) : Check::unwanted;
      if (!objection) listener.on_failure_at_home(i);
    }
    verdicts.push_back(objection == Check::unwanted ? std::nullopt : std::optional(!objection));
  }
  return verdicts;
}

bool Sieve::still_fails(const Candidate& candidate, Rigour rigour) const {
  return sift({&candidate}, rigour, {}).front().value();
}

bool Sieve::adapt_to(const Candidate& start) {
  constexpr std::uint64_t first_trips = 1U << 8U;
  constexpr std::uint64_t most_trips = 1U << 28U;
  if (!start.launch) return still_fails(start, Rigour::quick);
  given_up_.clear();
  trips_ = first_trips;
  while (true) {
    std::vector<Batch::Entry> entries{{start, true}};
    Batch(*this, entries, Rigour::quick, {}).run();
    auto objection = entries.front().objection;
    if (!objection) return true;
    if (objection == Check::trips && trips_ < most_trips) {
      trips_ *= 16;
      continue;
    }
    if (objection == Check::trips) {
      objection = entries.front().bounds();
      if (objection == Check::pointers) trips_ = first_trips;
    }
    // Oclgrind checks every access by itself.
    const bool is_inspected = replayer_.oclgrind() && !given_up_.contains(Check::oclgrind) &&
                              !replayer_.is_gpu(fault_.witnesses.front().device);
    const bool is_protection =
        objection == Check::bounding || (objection == Check::guards && !is_inspected);
    if (objection == Check::fault || (protects_gpu_ && is_protection) ||
        !given_up_.insert(*objection).second)
      return false;
  }
}

}  // namespace clprobe::reduce

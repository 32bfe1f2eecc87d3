#include "reduce/fault.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "experiment/build_trials.hpp"
#include "experiment/oclgrind.hpp"
#include "experiment/open_values.hpp"
#include "experiment/saving.hpp"
#include "experiment/variants.hpp"
#include "experiment/wording.hpp"
#include "launch/values.hpp"
#include "launch/writer.hpp"
#include "os/parallel.hpp"
#include "runner/symptom.hpp"
#include "runner/verdict.hpp"
#include "text/format.hpp"

namespace clprobe::reduce {
namespace {

using Finding = std::variant<Fault, NoFault>;
using TestCheck = launch::KernelTest::Check;
using RulingKind = experiment::Ruling::Kind;

NoFault cannot_tell(std::string reason) { return {NoFault::Kind::cannot_tell, std::move(reason)}; }

const auto hangs_gpu = cannot_tell("it hangs the GPU, and so would every step of the search");

// A test file's source starts with its header, which a second file must not repeat.
std::shared_ptr<const launch::TestProgram> without_header(launch::TestProgram program) {
  auto& source = program.program.content;
  const auto start = source.find("/*!");
  const auto end = source.find("!*/", start);
  if (program.has_header && end != source.npos &&
      kernel_source::tokens_of(source.substr(0, start)).empty())
    source = std::string(text::trim(source.substr(end + 3))) + "\n";
  return std::make_shared<const launch::TestProgram>(std::move(program));
}

// Around a barrier that is never reached, some drivers imitate any mistake. Another maker's tells.
bool is_imitated(const experiment::Sign& sign, const experiment::Evidence& evidence) {
  const auto elsewhere = [&](experiment::Shown shown) {
    return std::any_of(sign.showings.begin(), sign.showings.end(), [&](const auto& one) {
      return one.maker != evidence.home_maker && one.usual == shown;
    });
  };
  return evidence.has_uneven_barrier && elsewhere(experiment::Shown::no) &&
         !elsewhere(experiment::Shown::yes);
}

class Examination {
 public:
  Examination(Replayer& replayer, std::size_t home, const Test& test, const std::string& folder)
      : replayer_(replayer),
        home_{home},
        given_(test),
        folder_(folder),
        program_(test.program, replayer, home),
        fault_{home, {without_header(*program_.text({}, false).program)}, program_.view()} {}

  Finding run(std::optional<Build> reference, bool may_be_brief) {
    const auto built = replayer_.run(home_, {given_.program, TestCheck::build});
    if (built.obstacle) return cannot_tell("it was not built: " + result_of(built).reason);
    if (built.failure) return of_build(built);
    if (!given_.launch) return NoFault();
    const bool expects = has_expectations(*given_.launch);
    const auto launched = expects ? launch_on(home_) : Observation();
    if (expects && launched.passed()) return NoFault();
    if (launched.is(Failure::Kind::hang)) {
      if (replayer_.is_gpu(home_.device)) return hangs_gpu;
      // The experiments would sit out the time-out several times more.
      replayer_.set_patience(patience_with_a_hang);
    }
    if (auto fault = may_be_brief ? briefly(expects) : std::nullopt) return std::move(*fault);
    experiment::Judged judged(replayer_, program_, *given_.launch, {});
    if (auto excuse = excuse_in(judged, expects)) return *excuse;
    fault_.has_had_experiments = true;
    fault_.evidence = judged.evidence();
    fault_.result = judged.result();
    return of_launch(judged.trials(), reference ? &judged.trials().of({*reference})
                                      : expects ? nullptr
                                                : judged.investigated().rival);
  }

 private:
  // None if there is any doubt.
  std::optional<Fault> briefly(bool expects) {
    constexpr double most_items = 1U << 14U;
    experiment::Trials trials(replayer_, program_, given_.launch.value(), false);
    if (!replayer_.oclgrind() || trials.items() > most_items || has_free_groups(trials) ||
        trials.traits.has_program_variable)
      return std::nullopt;
    const Build whole{replayer_.oclgrind().value(), Build::Mode::unoptimised};
    const Build unset{whole.device, Build::Mode::unoptimised, Build::Inspection::uninitialised};
    trials.prepare({{whole}, {unset}});
    if (!is_silent(trials.of({whole})) || !is_silent(trials.of({unset}))) return std::nullopt;
    const auto& own = trials.plain();
    if (own.has_ended() ? trials.differences(own, trials.of({whole})).empty() : !own.has_died())
      return std::nullopt;
    const auto blank = fault_;
    fault_.evidence.is_clean = true;
    fault_.result.blame = Blame::driver;
    auto found = of_launch(trials, expects ? nullptr : &trials.of({whole}));
    fault_ = blank;
    auto* fault = std::get_if<Fault>(&found);
    // Oclgrind has faults too.
    if (fault == nullptr || (!expects && fault->witnesses.size() < 2)) return std::nullopt;
    return std::move(*fault);
  }

  Observation launch_on(const Build& build) {
    auto launch = given_.launch.value();
    if (build.mode == Build::Mode::single_items) launch.local.assign(launch.dimensions, 1);
    return replayer_.run(build, {program_.text({}, build.device == home_.device).program,
                                 TestCheck::launch, launch});
  }

  // Another maker's driver says most. Oclgrind is slow, but keeps candidates away from a GPU.
  std::vector<Build> other_builds() const {
    const auto& devices = replayer_.devices();
    std::vector<Build> builds;
    for (std::size_t i = 0; i < devices.size(); ++i) {
      if (i != home_.device &&
          (devices[i].maker != experiment::oclgrind_name || i == replayer_.oclgrind()))
        builds.push_back({i});
    }
    for (const auto mode :
         {Build::Mode::unoptimised, Build::Mode::setting, Build::Mode::single_items})
      builds.push_back({home_.device, mode});
    const auto rank = [&](const Build& one) {
      return std::tuple(replayer_.is_gpu(one.device), one.device == replayer_.oclgrind(),
                        devices[one.device].maker == devices[home_.device].maker);
    };
    std::stable_sort(builds.begin(), builds.end(),
                     [&](const Build& a, const Build& b) { return rank(a) < rank(b); });
    return builds;
  }

  Finding of_build(const Observation& built) {
    for (const auto& build : other_builds()) {
      if (build.mode > Build::Mode::unoptimised) continue;
      const auto text = program_.text({}, build.device == home_.device).program;
      if (replayer_.run(build, {text, TestCheck::build}).passed())
        fault_.witnesses.push_back(build);
    }
    const auto& failure = built.failure.value();
    if (fault_.witnesses.empty() && !failure.ends_worker())
      return NoFault{NoFault::Kind::own_mistake, "no driver here builds it: " + failure.message};
    fault_.result = result_of(built);
    fault_.result.blame = Blame::driver;
    if (!failure.ends_worker()) {
      const auto judged = judge_build(replayer_, *given_.program, home_.device).result;
      if (judged.blame == Blame::program || judged.blame == Blame::setup)
        return NoFault{NoFault::Kind::own_mistake,
                       "the driver is right to refuse it: " + judged.summary};
      fault_.result.blame = judged.blame.value_or(Blame::unknown);
    }
    fault_.has_had_experiments = true;
    fault_.signature = signature_of(built);
    fault_.evidence.seen = built;
    check_file();
    return std::move(fault_);
  }

  static std::optional<NoFault> excuse_in(const experiment::Judged& judged, bool expects) {
    const auto kind = judged.ruling().kind;
    const auto result = judged.result();
    const auto& seen = judged.evidence().seen;
    if (kind == RulingKind::mistake) {
      return NoFault{NoFault::Kind::own_mistake,
                     text::format("the kernel has a mistake of its own ({}): {}",
                                  name_of(result.mistake.value()), result.summary)};
    }
    if (kind == RulingKind::suspected_mistake &&
        !is_imitated(*judged.ruling().sign, judged.evidence()))
      return NoFault{NoFault::Kind::own_mistake,
                     "the kernel may have a mistake: " + result.summary};
    if (kind == RulingKind::not_judged && !(seen.failure && seen.failure->ends_worker()))
      return cannot_tell("it could not be launched: " +
                         (seen.failure ? result_of(seen).summary : result.reason));
    if (kind == RulingKind::allowed)
      return cannot_tell("the driver may be right: " + result.summary);
    if (kind == RulingKind::unexplained_deviation)
      return cannot_tell("its result is not steady: " + result.summary);
    if (!expects && kind == RulingKind::other_is_wrong) {
      return NoFault{NoFault::Kind::other_is_wrong,
                     "the drivers differ, and this one seems to be right: " + result.summary};
    }
    return !expects && kind < RulingKind::not_judged ? std::optional(NoFault()) : std::nullopt;
  }

  // Without `right`, that is what the first build gives that passes the test.
  Finding of_launch(experiment::Trials& trials, const experiment::Output* right) {
    const auto& evidence = fault_.evidence;
    const bool expects = has_expectations(trials.launch);
    const auto& own = trials.plain();
    if (own.seen.is(Failure::Kind::hang) && replayer_.is_gpu(home_.device)) return hangs_gpu;
    auto builds = other_builds();
    std::erase_if(builds, [&](const Build& one) {
      const bool may_do_harm = one.device != home_.device && replayer_.is_gpu(one.device) &&
                               (!own.is_sound() || !evidence.signs.empty());
      return may_do_harm || !trials.has(one) ||
             (one.device == replayer_.oclgrind() && !evidence.is_clean);
    });
    std::vector<experiment::Variant> variants;
    for (const auto& build : builds) variants.push_back({build});
    trials.prepare(variants);
    for (auto build = builds.begin(); expects && right == nullptr && build != builds.end();
         ++build) {
      if (trials.of({*build}).is_sound() && launch_on(*build).passed())
        right = &trials.of({*build});
    }
    if (right == nullptr || !right->is_sound()) {
      for (const auto& build : builds) {
        if (!expects || build.device == home_.device ||
            !replayer_.run(build, {given_.program, TestCheck::launch, trials.launch}).passed())
          continue;
        return cannot_tell(replayer_.devices()[build.device].name +
                           " passes it only with its own branches of #if, and not with those that "
                           "this device takes");
      }
      return cannot_tell(
          "nothing here gets it right: no other driver, and not this one with -cl-opt-disable. "
          "Check the test, or name a driver that passes it with --against");
    }
    experiment::OpenValues open(trials);
    for (const auto& build : builds) {
      const auto& output = trials.of({build});
      // What is as wrong as the device itself needs no experiments on its rounding.
      if (!output.is_sound() || (own.has_ended() && trials.differences(output, own).empty()))
        continue;
      if (open.unexplained(output, *right, {build}).differences.empty())
        fault_.witnesses.push_back(build);
    }
    if (fault_.witnesses.empty()) return cannot_tell("no other build gives a steady result");
    // A lone witness has faults of its own, and a search would find them.
    if (const Build second{fault_.witnesses.front().device, Build::Mode::unoptimised};
        fault_.witnesses.size() == 1 && second.device != home_.device &&
        second.device != replayer_.oclgrind() && trials.of({second}).is_sound() &&
        trials.differences(trials.of({second}), *right).empty())
      fault_.witnesses.push_back(second);
    experiment::Differences wrong;
    if (own.has_ended()) {
      auto rest = open.unexplained(own, *right, {home_, fault_.witnesses.front()});
      if (rest.differences.empty() || rest.allowance != experiment::Allowance::none) {
        const auto differences = trials.differences(own, *right);
        if (differences.empty()) return cannot_tell("it does not fail every time");
        const auto first = trials.contrast(differences, own, *right);
        return cannot_tell(
            text::format("{} is {} here and {} elsewhere, which rounding, a lack of doubles or "
                         "denormals, the order of atomics, padding or a "
                         "conversion out of range may explain",
                         first.where, first.ours, first.theirs));
      }
      wrong = std::move(rest.differences);
    } else {
      fault_.signature = signature_of(own.seen);
    }
    expect(trials, *right, wrong);
    return std::move(fault_);
  }

  // The wrong arguments, or after a crash all that are stored to.
  void expect(experiment::Trials& trials, const experiment::Output& right,
              const experiment::Differences& wrong) {
    static std::atomic<std::size_t> files = 0;
    auto& launch = fault_.test.launch.emplace(given_.launch.value());
    launch.recorded_on.clear();
    for (const auto& [index, memory] : right.memories) {
      auto& argument = launch.arguments[index];
      const auto& reading = fault_.readings[index] = trials.reading_of(index);
      argument.recorded.reset();
      if (wrong.empty() ? memory.after == memory.before : !wrong.contains(index)) continue;
      launch::Data data{argument.data().type, argument.data().count, launch::Data::Fill::file};
      if (const auto type = experiment::type_of(reading, argument.size())) {
        data = {
            *type, argument.size() / type->size(), data.fill, {}, tolerance_for(memory, reading)};
      }
      // A function such as native_exp() may differ by more than that among the witnesses.
      for (const auto& witness : fault_.witnesses) {
        const auto& other = trials.of({witness}).memories.at(index);
        for (const auto offset : differences_in(memory, other, reading)) {
          const auto gap = std::abs(reading.number_at(*memory.after, offset) -
                                    reading.number_at(*other.after, offset));
          if (std::isfinite(gap))
            data.tolerance.distance = std::max(data.tolerance.distance, 2 * gap);
        }
      }
      data.file = text::format("{}/expected-{}", folder_, files++);
      os::write_file(data.file, *memory.after);
      argument.expected = data;
    }
    if (check_file()) return;
    // Without them `run` makes the experiments again.
    launch = given_.launch.value();
    check_file();
  }

  bool check_file() {
    const auto on = [&](const Build& build) {
      auto test = fault_.test;
      if (build.mode == Build::Mode::single_items)
        test.launch.value().local.assign(test.launch.value().dimensions, 1);
      return run_as_saved(replayer_, files_of("test", test), build);
    };
    const auto& witnesses = fault_.witnesses;
    std::atomic<bool> pass = true;
    os::in_parallel(witnesses.size() + 1, witnesses.size() + 1, [&](std::size_t i) {
      if (i == witnesses.size()) {
        fault_.seen = on(home_);
      } else if (!on(witnesses[i]).passed()) {
        pass = false;
      }
    });
    return fault_.shows_in_file =
               pass && fault_.seen.failure && signature_of(fault_.seen) == fault_.signature;
  }

  Replayer& replayer_;
  Build home_;
  const Test& given_;
  const std::string& folder_;
  experiment::Program program_;
  Fault fault_;
};

}  // namespace

std::string why_irreducible(const launch::TestProgram& program,
                            const std::vector<launch::Launch>& tests) {
  const auto has = [&](auto member) {
    return std::any_of(tests.begin(), tests.end(), std::mem_fn(member));
  };
  if (program.program.is_binary) return "holds a binary, and reduce needs source";
  if (program.is_linked()) return "is linked, and reduce needs one source";
  if (has(&launch::Launch::has_offsets))
    return "has an argument with an offset, and reduce needs whole buffers";
  if (program.build_must_fail || has(&launch::Launch::must_fail))
    return "expects a failure, so no other driver can say what is right";
  return "";
}

bool has_expectations(const launch::Launch& launch) {
  return std::any_of(launch.arguments.begin(), launch.arguments.end(),
                     [](const launch::TestArgument& one) { return one.expected.has_value(); });
}

std::map<std::string, std::string> files_of(const std::string& stem, const Test& test) {
  if (test.launch) return files_for(stem, *test.program, *test.launch);
  return {{stem + ".cl", launch::text_for(*test.program, {})}};
}

std::variant<Fault, NoFault> examine(Replayer& replayer, std::size_t home, const Test& test,
                                     const std::string& folder, std::optional<Build> reference) {
  return Examination(replayer, home, test, folder).run(reference, false);
}

std::variant<Fault, NoFault> examine_briefly(Replayer& replayer, std::size_t home, const Test& test,
                                             const std::string& folder) {
  return Examination(replayer, home, test, folder).run({}, true);
}

bool is_silent(const experiment::Output& output) {
  const auto complaints = experiment::complaints_in(output.seen.output);
  return output.has_ended() && complaints.signs.empty() && !complaints.was_abandoned &&
         !experiment::has_fallen_silent(output.seen.output);
}

bool is_same_fault(const Fault& first, const Fault& later) {
  const auto is_right = [&](const Build& build) {
    return std::count(later.witnesses.begin(), later.witnesses.end(), build) > 0 ||
           (build.device != first.home && build.mode == Build::Mode::unoptimised &&
            later.witnesses.size() > 1);
  };
  // Oclgrind stands in for all of them.
  const auto is_still_passed = [&](const char* check) {
    const auto has_passed = [&](const Fault& fault) {
      const auto* status = field(fault.result.checks, check);
      return status != nullptr && to_text(*status) == check_passed;
    };
    return later.evidence.is_clean || has_passed(later) ||
           (first.has_had_experiments && !has_passed(first));
  };
  const auto checks = {experiment::check::bounds, experiment::check::flags,
                       experiment::check::order, experiment::check::unwritten};
  return std::all_of(checks.begin(), checks.end(), is_still_passed) &&
         (later.shows_in_file || !first.shows_in_file) && later.signature == first.signature &&
         std::all_of(first.witnesses.begin(), first.witnesses.end(), is_right) &&
         (later.result.blame == Blame::driver || first.result.blame != Blame::driver) &&
         (!later.evidence.idle_race || first.evidence.idle_race);
}

}  // namespace clprobe::reduce

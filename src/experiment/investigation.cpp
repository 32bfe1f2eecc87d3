#include "experiment/investigation.hpp"

#include <algorithm>

#include "experiment/experiments.hpp"
#include "experiment/inspection.hpp"
#include "experiment/logs.hpp"
#include "experiment/oclgrind.hpp"
#include "experiment/ruling.hpp"
#include "experiment/screening.hpp"
#include "experiment/variants.hpp"
#include "experiment/vote.hpp"
#include "experiment/wording.hpp"

namespace clprobe::experiment {
namespace {

using Mode = Build::Mode;

// An earlier one can cause the later ones.
constexpr std::array signs_in_order{
    Sign::Kind::unwritten_private,  Sign::Kind::index,           Sign::Kind::overrun,
    Sign::Kind::store_to_read_only, Sign::Kind::band_read,       Sign::Kind::divergence,
    Sign::Kind::lost_update,        Sign::Kind::order,           Sign::Kind::load_from_write_only,
    Sign::Kind::unwritten_local,    Sign::Kind::unwritten_buffer};

bool is_from_logs(Sign::Kind kind) {
  return kind == Sign::Kind::divergence || kind == Sign::Kind::lost_update ||
         kind == Sign::Kind::conflict;
}

const char* check_for(Sign::Kind kind) {
  const auto mistake = mistake_of(kind);
  return mistake == Mistake::out_of_bounds   ? check::bounds
         : mistake == Mistake::uninitialised ? check::unwritten
         : mistake == Mistake::access        ? check::flags
                                             : check::order;
}

class Investigation {
 public:
  Investigation(Trials& trials, bool has_ended)
      : trials_(trials),
        replayer_(trials.replayer),
        home_{trials.program.home()},
        open_(trials),
        experiments_(trials, open_),
        inspection_(trials, experiments_) {
    const auto& devices = replayer_.devices();
    for (std::size_t i = 0; i < devices.size(); ++i) {
      if (i == home_.device || devices[i].maker == oclgrind_name) continue;
      if (trials.program.is_native())
        evidence_.checks[devices[i].name] = not_run(why_no_source(trials.program));
      if (trials.has({i})) (replayer_.is_gpu(i) ? other_gpus_ : others_).push_back({i});
    }
    const auto is_of_other_maker = [&](const Device& one) {
      return one.maker != devices[home_.device].maker && one.maker != oclgrind_name;
    };
    if (std::none_of(devices.begin(), devices.end(), is_of_other_maker))
      evidence_.checks["another maker's driver"] = not_run("there is none here");
    evidence_.has_ended = has_ended;
    evidence_.is_binary = trials.program.is_native();
    evidence_.is_spirv = trials.program.is_spirv();
    evidence_.has_overlapping_buffers =
        std::any_of(trials.launch.arguments.begin(), trials.launch.arguments.end(),
                    [](const launch::TestArgument& one) { return one.reach > 0; });
    evidence_.home_maker = devices[home_.device].maker;
    evidence_.setting = replayer_.setting_of(home_.device);
    evidence_.may_diverge = trials.traits.may_diverge;
    evidence_.has_uneven_barrier = trials.traits.has_uneven_barrier;
    evidence_.may_lose_updates = trials.traits.updates_in_helper;
    evidence_.may_leave_private_memory = trials.traits.points_to_private;
    evidence_.may_be_misaligned = trials.traits.casts_pointers;
    evidence_.may_depend_on_atomics = trials.traits.uses_atomic_results;
  }

  Investigated run() {
    // With its accesses checked, a kernel that has made a GPU fail does not do so again.
    if (!evidence_.has_ended && replayer_.is_gpu(home_.device)) seek_cause_of_crash();
    if (!has_mistake()) examine();
    finish();
    return std::move(result_);
  }

 private:
  Build at_home(Mode mode) const { return {home_.device, mode}; }
  bool has_mistake() const { return ruling(evidence_).kind == Ruling::Kind::mistake; }

  void seek_cause_of_crash() {
    if (!seek(Sign::Kind::index, {home_}) && trials_.of(guarded(trials_, home_)).has_died())
      seek(Sign::Kind::wild_pointer, {home_});
  }

  void examine() {
    const bool is_settled = screen(trials_, others_, inspection_.first_run(), evidence_);
    inspection_.read_first_run();
    evidence_.is_clean = inspection_.is_clean();
    if (evidence_.replay == Evidence::Replay::impossible) return;
    evidence_.has_clean_logs =
        !is_settled && rules_out_races(trials_.of(guarded(trials_, at_home(Mode::unoptimised))),
                                       trials_.launch, trials_.traits);
    if (!is_settled) seek_all({home_, at_home(Mode::unoptimised), at_home(Mode::setting)});
    if (!has_mistake() && !evidence_.has_ended && evidence_.replay == Evidence::Replay::crashed)
      seek_cause_of_crash();
    if (!has_mistake() && !inspection_.sign()) compare(is_settled);
    if (!is_settled) seek_conflict();
  }

  // Work-items may read what others write and do no harm. So a conflict is a mistake only if it
  // explains another finding, or if lock-step may be what hides its effect.
  void seek_conflict() {
    const auto so_far = ruling(evidence_);
    const bool is_mistake = so_far.kind == Ruling::Kind::mistake;
    if (is_mistake && so_far.sign->kind != Sign::Kind::unwritten_local) return;
    auto& signs = evidence_.signs;
    const auto count = signs.size();
    const bool is_sure = seek(Sign::Kind::conflict, {at_home(Mode::unoptimised)});
    if (signs.size() == count) return;
    auto conflict = std::move(signs.back());
    signs.pop_back();
    if (so_far.kind > Ruling::Kind::idle_race ||
        (conflict.is_local && replayer_.is_gpu(home_.device))) {
      signs.insert(is_sure ? signs.begin() : signs.end(), std::move(conflict));
    } else if (is_sure) {
      evidence_.idle_race = std::move(conflict);
    }
  }

  // --- Signs.

  void show_on(Sign& sign, std::size_t device, Mode mode) {
    const auto& [target, name, maker] = replayer_.devices()[device];
    auto showing = std::find_if(sign.showings.begin(), sign.showings.end(),
                                [&, own = name](const Showing& one) { return one.device == own; });
    if (showing == sign.showings.end())
      showing = sign.showings.insert(showing, {name, maker, device == home_.device});
    (mode == Mode::usual         ? showing->usual
     : mode == Mode::unoptimised ? showing->unoptimised
     : mode == Mode::setting     ? showing->setting
                                 : showing->single_items) =
        experiments_.run(sign.kind, {device, mode}).shown;
  }

  // Every device is asked before any is asked twice, as two makers are enough.
  void confirm(Sign& sign) {
    auto builds = others_;
    builds.insert(builds.begin(), home_);
    for (const auto& build : builds) show_on(sign, build.device, Mode::usual);
    for (const auto& build : builds) {
      if (is_confirmed(sign)) return;
      for (const auto mode : {Mode::unoptimised, Mode::setting}) show_on(sign, build.device, mode);
      if (sign.kind == Sign::Kind::order) show_on(sign, build.device, Mode::single_items);
    }
  }

  // Whether it is a new and confirmed sign.
  bool seek(Sign::Kind kind, const std::vector<Build>& builds) {
    auto& signs = evidence_.signs;
    if (std::any_of(signs.begin(), signs.end(), [&](const Sign& one) { return one.kind == kind; }))
      return false;
    for (const auto& build : builds) {
      // Logs come from the unoptimised build. Another order may show only in some builds.
      if (build.device == home_.device && kind != Sign::Kind::order &&
          build.mode != (is_from_logs(kind) ? Mode::unoptimised : Mode::usual))
        continue;
      const auto& finding = experiments_.run(kind, build);
      if (finding.shown != Shown::yes) continue;
      confirm(signs.emplace_back(finding.sign));
      return is_confirmed(signs.back());
    }
    return false;
  }

  void seek_all(const std::vector<Build>& builds) {
    for (const auto kind : signs_in_order) {
      if (seek(kind, builds) && has_mistake()) return;
    }
  }

  // --- Other results.

  std::vector<Build> voters(bool is_settled) {
    auto builds = others_;
    builds.insert(builds.end(), other_gpus_.begin(), other_gpus_.end());
    if (const auto whole = inspection_.whole()) builds.push_back(*whole);
    for (const auto mode : {Mode::unoptimised, Mode::setting, Mode::single_items}) {
      if (is_settled ? is_screened(trials_, mode) : trials_.has(at_home(mode)))
        builds.push_back(at_home(mode));
    }
    std::vector<Variant> variants;
    for (const auto& build : builds) variants.push_back({build});
    trials_.prepare(variants);
    return builds;
  }

  void compare(bool is_settled) {
    // A second GPU gets only what has passed the checks.
    if (!trials_.plain().is_sound() || !evidence_.signs.empty()) {
      for (const auto& build : std::exchange(other_gpus_, {})) {
        evidence_.checks[name_of(build, replayer_, home_.device)] =
            not_run("the launch may harm a GPU");
      }
    }
    auto builds = voters(is_settled);
    std::optional<Vote> vote(std::in_place, trials_, open_, builds);
    const auto* recorded = trials_.recorded();
    if (!vote->dissenters().empty() || !evidence_.signs.empty() || !trials_.plain().is_sound() ||
        (recorded != nullptr && !trials_.differences(*recorded, trials_.plain()).empty())) {
      inspection_.run_whole();
      evidence_.is_clean = inspection_.is_clean();
      if (inspection_.sign()) return;
      builds = voters(false);
      vote.emplace(trials_, open_, builds);
    }
    note_vote(*vote, builds);
    if (!vote->dissenters().empty()) {
      auto suspects = vote->rivals();
      std::erase_if(suspects, [&](const Build& one) {
        return one.device == replayer_.oclgrind() || one.mode == Mode::single_items;
      });
      seek_all(suspects);
      evidence_.dissent = vote->dissent();
      evidence_.may_overflow = may_overflow();
      evidence_.may_be_racy = inspection_.has_doubts() ||
                              (trials_.traits.uses_groups && replayer_.is_gpu(home_.device));
      result_.second_opinion = vote->rivals().front();
      result_.rival = &trials_.of({vote->rivals().front()});
    }
    if (trials_.plain().is_sound()) find_deviation(is_settled);
  }

  // Not if the result is just as wrong without the optimiser, or follows the order of work-items.
  bool may_overflow() {
    const auto& unoptimised = trials_.of({at_home(Mode::unoptimised)});
    return trials_.traits.has_signed_integers &&
           (evidence_.dissent.value().is_cured_unoptimised ||
            (!unoptimised.has_ended() && !unoptimised.has_died())) &&
           experiments_.run(Sign::Kind::order, home_).shown != Shown::yes;
  }

  void note_vote(const Vote& vote, const std::vector<Build>& builds) {
    const auto& supporters = vote.supporters();
    evidence_.makers_agreeing = vote.makers_among(supporters) + 1;
    for (const auto& build : builds) {
      const auto& output = trials_.of({build});
      const bool agrees = std::count(supporters.begin(), supporters.end(), build) > 0;
      if (agrees && build.device != home_.device) {
        evidence_.agreeing.push_back(replayer_.devices()[build.device].name);
        if (!result_.second_opinion) result_.second_opinion = build;
      }
      if (build.device == replayer_.oclgrind() && agrees) continue;
      evidence_.checks[check_name_of(build, replayer_, home_.device)] = agrees ? passed
                                                                        : output.has_ended()
                                                                            ? failed
                                                                            : not_run(output.seen);
    }
  }

  // Other commands may have changed the rest while the program's launch ran.
  Differences stored_by_replay(Differences differences) {
    return filtered(std::move(differences), [&](std::size_t argument, std::size_t offset) {
      const auto& [before, after] = trials_.plain().memories.at(argument);
      const auto& reading = trials_.reading_of(argument);
      return reading.bits_at(*before, offset) != reading.bits_at(*after, offset);
    });
  }

  void find_deviation(bool is_settled) {
    using Source = Deviation::Source;
    const auto& plain = trials_.plain();
    const bool is_foreign = !trials_.launch.recorded_on.empty();
    const auto deviates = [&](Source source, const Output& output) {
      if (!output.has_ended()) return false;
      auto rest = open_.unexplained(output, plain, {home_});
      if (source == Source::recording && !is_foreign)
        rest.differences = stored_by_replay(std::move(rest.differences));
      if (rest.differences.empty()) return false;
      const auto allowance = allowance_in(trials_);
      evidence_.deviation = {source, trials_.contrast(rest.differences, output, plain),
                             allowance != Allowance::none ? allowance : rest.allowance};
      return true;
    };
    const auto* recorded = trials_.recorded();
    const bool is_unsteady = deviates(Source::repeat, trials_.of(repeated({home_}))) ||
                             (recorded != nullptr && deviates(Source::recording, *recorded));
    evidence_.checks[check::repeat] = is_unsteady && !is_foreign ? failed : passed;
    // If the plain result has any backing, it is the rewritten kernel that went wrong.
    if (!is_unsteady && !is_settled && !evidence_.dissent && evidence_.makers_agreeing < 2 &&
        trials_.of(guarded(trials_, at_home(Mode::unoptimised))).has_ended() &&
        trials_.of(guarded(trials_, home_)).has_ended() &&
        trials_
            .differences(trials_.of(guarded(trials_, home_)),
                         trials_.of(guarded(trials_, at_home(Mode::unoptimised))))
            .empty())
      deviates(Source::rewriting, trials_.of(guarded(trials_, home_)));
  }

  // --- The end.

  void add_oclgrinds_sign() {
    if (!evidence_.idle_race) evidence_.idle_race = inspection_.idle_race();
    const auto& found = inspection_.sign();
    if (!found) return;
    for (auto& sign : evidence_.signs) {
      if (mistake_of(sign.kind) != mistake_of(found->kind)) continue;
      sign.is_from_oclgrind = true;
      if (sign.places.empty()) sign.places = found->places;
      return;
    }
    // A race or a stray access makes memory seem unwritten.
    const auto later =
        std::find_if(evidence_.signs.begin(), evidence_.signs.end(), [](const Sign& one) {
          return mistake_of(one.kind) == Mistake::uninitialised ||
                 mistake_of(one.kind) == Mistake::race;
        });
    evidence_.signs.insert(later, *found);
  }

  void finish() {
    add_oclgrinds_sign();
    auto& checks = evidence_.checks;
    checks.try_emplace(oclgrind_name,
                       inspection_.status().empty() ? check_cut_short : inspection_.status());
    const auto* sign = ruling(evidence_).sign;
    if (sign == nullptr && evidence_.replay != Evidence::Replay::impossible) {
      for (const auto& unsure : evidence_.signs)
        checks[check_for(unsure.kind)] = not_run("the driver's builds disagree on it");
    }
    if (sign != nullptr) {
      // The screening runs have shown this, and so nothing else.
      for (const auto* name : {check::bounds, check::flags, check::order, check::unwritten,
                               check::unoptimised, check::repeat}) {
        if (!sign->showings.empty() || !checks.contains(name)) checks[name] = check_cut_short;
      }
      if (!sign->showings.empty()) checks[check_for(sign->kind)] = failed;
      for (const auto& build : others_)
        checks.try_emplace(replayer_.devices()[build.device].name, check_cut_short);
      if (sign->kind == Sign::Kind::unwritten_local || sign->kind == Sign::Kind::unwritten_private)
        evidence_.signs[sign - evidence_.signs.data()].places = inspection_.uninitialised_uses();
    }
    result_.open_arguments = open_.arguments();
    evidence_.has_open_values = !open_.arguments().empty();
  }

  Trials& trials_;
  Replayer& replayer_;
  Build home_;
  std::vector<Build> others_;
  std::vector<Build> other_gpus_;
  OpenValues open_;
  Experiments experiments_;
  Inspection inspection_;
  Investigated result_;
  Evidence& evidence_ = result_.evidence;
};

}  // namespace

Investigated investigate(Trials& trials, bool has_ended) {
  return Investigation(trials, has_ended).run();
}

}  // namespace clprobe::experiment

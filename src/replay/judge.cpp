// docs/watching.md explains these rules.
#include "replay/judge.hpp"

#include <algorithm>

#include "launch/values.hpp"
#include "probe/spec.hpp"
#include "replay/inspector.hpp"
#include "runner/symptom.hpp"
#include "runner/verdict.hpp"
#include "text/format.hpp"

namespace clprobe::replay {
namespace {

using Ruling = Judgement::Kind;

// Oclgrind interprets about a million simple work-items in a few seconds.
constexpr std::uint64_t items_always_inspected = 4096;
constexpr std::uint64_t items_inspected_whole = 1U << 18U;

class Judge {
 public:
  Judge(Replays& replays, std::size_t home, const Output* recorded)
      : replays_(replays), replayer_(replays.replayer), home_(home), recorded_(recorded) {
    for (const auto size : replays.launch.test.global) items_ *= static_cast<double>(size);
    if (is_binary()) return;
    for (std::size_t i = 0; i < replayer_.devices().size(); ++i) {
      if (i != home && i != replayer_.inspector()) others_.push_back(i);
    }
  }

  Judgement run() {
    replay_everywhere();
    const auto& own = replays_.on(home_);
    if (items_ <= items_always_inspected) inspect();
    if (mistake_) return kernels_mistake();
    // A program has survived what it recorded, so a replay that dies has lacked something.
    const bool is_usable = own.has_ended() || own.seen.is(Failure::Kind::wrong_result) ||
                           (own.has_broken() && recorded_ == nullptr);
    if (!is_usable) return without_replay(own);
    if (recorded_ != nullptr && own.has_ended() && !agree(*recorded_, own) && dissenters().empty())
      return unlike_its_replay();
    if (dissenters().empty()) return own.has_ended() ? agreement() : broken_everywhere();
    if (auto excused = excuse()) return std::move(*excused);
    inspect();
    if (!mistake_) inspect_for_uninitialised_values();
    return mistake_ ? kernels_mistake() : weigh();
  }

 private:
  struct Voice {
    std::size_t device;
    Way way = Way::plain;
  };
  using Voices = std::vector<Voice>;

  bool is_binary() const { return replays_.launch.program->program.is_binary; }
  const Output& output_of(const Voice& voice) { return replays_.on(voice.device, voice.way); }
  const Output& own() { return replays_.on(home_); }

  void replay_everywhere() {
    std::vector<std::pair<std::size_t, Way>> wanted{{home_, Way::plain}};
    for (const auto device : others_) wanted.emplace_back(device, Way::plain);
    if (!is_binary()) wanted.emplace_back(home_, Way::unoptimised);
    replays_.prepare(wanted);
  }

  // --- Who says what.

  bool agree(const Output& a, const Output& b) {
    if (!a.has_ended() || !b.has_ended()) return a.has_broken() && b.has_broken();
    const auto [entry, is_new] = agreements_.try_emplace(std::minmax(&a, &b));
    if (is_new) entry->second = !replays_.difference(a, b);
    return entry->second;
  }

  // Other devices first. One that cannot run the launch has no say, unless this one cannot either.
  Voices voices() {
    Voices all;
    for (const auto device : others_) all.push_back({device});
    if (!is_binary()) all.push_back({home_, Way::unoptimised});
    std::erase_if(all, [&](const Voice& voice) {
      const auto& output = output_of(voice);
      // Oclgrind is slow enough to seem to hang.
      return !output.has_ended() &&
             (voice.device == replayer_.inspector() || !agree(output, own()));
    });
    return all;
  }

  Voices those_like(const Output& output) {
    auto all = voices();
    std::erase_if(all, [&](const Voice& voice) { return !agree(output_of(voice), output); });
    return all;
  }

  Voices dissenters() {
    auto all = voices();
    std::erase_if(all, [&](const Voice& voice) { return agree(output_of(voice), own()); });
    return all;
  }

  // How many independent drivers are among them, and then how many devices.
  std::pair<std::size_t, std::size_t> weight_of(const Voices& side) const {
    std::set<std::string> makers;
    std::set<std::string> names;
    for (const auto& [device, way] : side) {
      if (way != Way::plain) continue;
      makers.insert(replayer_.devices()[device].maker);
      names.insert(replayer_.devices()[device].name);
    }
    return {makers.size(), names.size()};
  }

  Voices own_side() {
    auto side = those_like(own());
    side.push_back({home_});
    return side;
  }

  // The ways of building in which a driver gives up its own answer for this one.
  std::vector<Way> ways_to(std::size_t device, const Output& answer) {
    std::vector<Way> ways;
    for (const auto way : {Way::setting, Way::unoptimised}) {
      const auto& output = replays_.on(device, way);
      if (output.has_ended() && agree(output, answer)) ways.push_back(way);
    }
    return ways;
  }

  // --- What Oclgrind finds.

  void note_mistake(const Output& inspected) {
    mistake_ =
        mistake_in(inspected.seen.output.empty() ? inspected.seen.log : inspected.seen.output);
    // A loop around a compare-and-exchange reads its word without an atomic, and does no harm.
    if (mistake_ && mistake_->is_race && replays_.latitude.has_any_order && dissenters().empty())
      mistake_.reset();
  }

  void inspect() {
    const auto inspector = replayer_.inspector();
    if (!inspector || is_binary() || std::exchange(was_inspected_, true)) return;
    if (items_ <= items_inspected_whole) {
      const auto& whole = replays_.on(*inspector);
      note_mistake(whole);
      is_clean_ = whole.has_ended();
      others_.push_back(*inspector);
    }
    if (!mistake_ && !is_clean_ && items_ > items_always_inspected)
      note_mistake(replays_.on(*inspector, Way::in_part));
  }

  void inspect_for_uninitialised_values() {
    if (const auto inspector = replayer_.inspector(); inspector && is_clean_)
      note_mistake(replays_.on(*inspector, Way::uninitialised));
  }

  // --- What may differ with no one at fault.

  // Whether most of the mismatches stay where they are when every number is nudged by some ULP.
  bool is_stable(const Difference& difference, const Voice& rival) {
    const auto argument = difference.argument;
    const auto versions = replays_.versions_of(argument, own(), output_of(rival));
    const auto type = replays_.reading_of(argument).type_or_words(versions.ours.size()).scalar;
    auto stable = difference.mismatches.first;
    bool was_tried = false;
    for (const auto& [device, other] :
         {std::pair(rival.device, &own()), {home_, &output_of(rival)}}) {
      // Rounding scatters. A fault that hangs on a spelling just goes away.
      if (agree(replays_.on(device, Way::nudged_up), *other) &&
          agree(replays_.on(device, Way::nudged_down), *other))
        continue;
      for (const auto way : {Way::nudged_up, Way::nudged_down}) {
        const auto& nudged = replays_.on(device, way);
        if (!nudged.has_ended()) continue;
        was_tried = true;
        const auto pair = replays_.versions_of(argument, replays_.on(device), nudged);
        std::erase_if(stable, [&](std::size_t scalar) {
          return is_moved(pair.ours, pair.theirs, versions, type, scalar);
        });
      }
    }
    return was_tried && 2 * stable.size() > difference.mismatches.first.size();
  }

  // "" if the kernel has only one right answer.
  std::string licence_to_differ() const {
    const auto& latitude = replays_.latitude;
    return latitude.has_any_order ? "its result depends on the order of its atomics"
                                  : latitude.anything;
  }

  std::optional<Judgement> excuse() {
    if (!own().has_ended()) return std::nullopt;
    const auto rival = dissenters().front();
    const auto difference = replays_.difference(own(), output_of(rival)).value();
    auto why = licence_to_differ();
    if (why.empty() && !replays_.reading_of(difference.argument).type)
      why = "it differs in a struct, or in memory of an unknown type";
    const bool is_backed = weight_of(own_side()).first > 1;
    if (why.empty() && replays_.latitude.rounds && !is_stable(difference, rival))
      why = "rounding alone may move its results as far as they differ";
    if (why.empty()) return std::nullopt;
    if (is_backed) return agreement();
    if (replays_.latitude.anything.empty() && !replays_.latitude.has_any_order) inspect();
    if (mistake_) return kernels_mistake();
    return Judgement{Ruling::cannot_judge,
                     {.outcome = Outcome::skipped,
                      .reason = "cannot judge: " + why,
                      .observed = contrast(own(), output_of(rival), names_of({rival})).summary}};
  }

  // --- Words.

  std::string names_of(const Voices& side) const {
    text::Strings names;
    for (const auto& [device, way] : side) {
      const auto name = way == Way::plain ? replayer_.devices()[device].name
                                          : "this driver's -cl-opt-disable build";
      if (!text::has(names, name)) names.push_back(name);
    }
    return text::listed(names);
  }

  Complaint contrast(const Output& ours, const Output& theirs, const std::string& whose) {
    if (const auto& failure = ours.seen.failure) {
      const auto words = complaint_of(*failure);
      return {text::format("{}, but not with {}", words.summary, whose), words.expected,
              words.observed};
    }
    const auto [argument, mismatches] = replays_.difference(ours, theirs).value();
    const auto versions = replays_.versions_of(argument, ours, theirs);
    const auto type = replays_.reading_of(argument).type_or_words(versions.ours.size());
    const auto first = mismatches.first.front();
    const auto value_in = [&](std::string_view bytes) {
      return describe_element(element_bits(bytes, type.scalar, first), type.scalar);
    };
    return {
        text::format("{} {} is {}, but {} with {} ({} of {} differ)", replays_.name_of(argument),
                     place_of(replays_.launch.test.arguments[argument], type, first),
                     value_in(versions.ours), value_in(versions.theirs), whose, mismatches.count,
                     versions.ours.size() / type.scalar.size),
        value_in(versions.theirs), value_in(versions.ours)};
  }

  Judgement failure(Ruling kind, Complaint complaint, std::string advice) {
    auto result = result_of({.failure = own().has_broken() ? own().seen.failure : Failure()});
    result.severity = Severity::hazard;
    result.impact = Impact::everyday;
    result.summary = std::move(complaint.summary);
    result.expected = std::move(complaint.expected);
    result.observed = std::move(complaint.observed);
    result.advice = std::move(advice);
    result.advice_tested = false;
    result.runs = 2;
    result.failures = 2;
    if (!agree(own(), recorded_ != nullptr ? *recorded_ : replays_.on(home_, Way::again))) {
      result.repeatability = Repeatability::flaky;
      result.failures = 1;
    }
    return {kind, std::move(result)};
  }

  std::string what_is_open() const {
    if (is_clean_) return "Oclgrind finds no race and no access out of bounds.";
    return replayer_.inspector() ? "Oclgrind could not check all of it for races."
                                 : "Install Oclgrind to rule out a race in the kernel.";
  }

  // --- Rulings.

  Judgement agreement() {
    if (const auto side = those_like(own()); !side.empty())
      return {Ruling::agrees, {.observed = "it agrees with " + names_of(side)}, &own()};
    return {Ruling::not_replayed,
            {.outcome = Outcome::skipped,
             .reason = is_binary()
                           ? "cannot judge: it was loaded as a binary, which no other driver runs. "
                             "Empty the program's cache of kernels, and watch it again"
                           : "cannot judge: no other device or build could run it"}};
  }

  Judgement without_replay(const Output& replay) {
    const auto& [seen, changed] = replay;
    if (replay.has_broken() || replays_.launch.may_hang) inspect();
    if (mistake_) return kernels_mistake();
    auto words = result_of(seen);
    const auto why = seen.is(Failure::Kind::hang) ? "its replay takes too long: raise --timeout"
                     : seen.failure               ? "its replay fails"
                                                  : words.reason;
    return {
        Ruling::not_replayed,
        {.outcome = Outcome::skipped, .reason = "cannot judge: " + why, .observed = words.summary}};
  }

  Judgement kernels_mistake() {
    const auto& words = mistake_.value().words;
    const bool is_latent = own().has_ended() && dissenters().empty() &&
                           (recorded_ == nullptr || agree(*recorded_, own()));
    auto judgement = failure(Ruling::kernel_is_wrong,
                             {"the fault is the program's: Oclgrind finds " + words +
                                  (is_latent ? ". It has changed no result here" : ""),
                              "a kernel whose behaviour is defined", words},
                             "Mend the kernel there. Until then any driver may give any result.");
    judgement.result.repeatability = Repeatability::always;
    judgement.result.failures = judgement.result.runs;
    return judgement;
  }

  Judgement broken_everywhere() {
    inspect();
    if (mistake_) return kernels_mistake();
    if (!dissenters().empty()) return weigh();
    auto complaint = complaint_of(own().seen.failure.value());
    const bool is_shared = weight_of(own_side()).first > 1;
    complaint.summary += is_shared ? ". So it does with " + names_of(those_like(own())) +
                                         ", so the fault is probably the program's"
                                   : ". No other driver could say whose fault that is";
    return failure(is_shared ? Ruling::kernel_is_wrong : Ruling::undecided, std::move(complaint),
                   own().seen.is(Failure::Kind::hang)
                       ? "Check that its loops end. If it is only slow, raise --timeout."
                       : "Check its indices against the sizes of its buffers.");
  }

  Judgement unlike_its_replay() {
    auto complaint = contrast(*recorded_, own(), "its replay on the same device");
    if (const auto why = licence_to_differ(); !why.empty() && !is_binary()) {
      return {Ruling::cannot_judge,
              {.outcome = Outcome::skipped,
               .reason = "cannot judge: " + why,
               .observed = complaint.summary}};
    }
    const bool is_steady = agree(own(), replays_.on(home_, Way::again));
    if (is_binary() && !is_steady) return agreement();
    inspect();
    if (mistake_) return kernels_mistake();
    complaint.summary +=
        is_steady ? ". Something else in the program probably uses that memory at the same time"
                  : ". Its replays differ too. " + what_is_open();
    auto judgement = failure(
        Ruling::unsynchronised, std::move(complaint),
        is_steady ? "Look for a missing wait: on another queue, in an out-of-order one, or on "
                    "mapped or host memory."
                  : "Look for a race in the kernel, or a value that it does not initialise.");
    if (is_steady) judgement.right = &own();
    return judgement;
  }

  Judgement blame_device(const Voices& rivals, const std::vector<Way>& cures) {
    const auto& right = output_of(rivals.front());
    const bool is_sure = is_clean_ && !replays_.latitude.rounds &&
                         !own().seen.is(Failure::Kind::hang) &&
                         (!cures.empty() || weight_of(rivals).first > 1);
    auto complaint = contrast(own(), right, names_of(rivals));
    complaint.summary += text::format(". This driver is {} the odd one out. {}",
                                      is_sure ? "almost surely" : "probably", what_is_open());
    text::Strings ways;
    for (const auto way : cures) {
      ways.push_back(way == Way::setting ? "set " + replayer_.setting_of(home_)
                                         : "build with -cl-opt-disable");
    }
    auto judgement =
        failure(Ruling::device_is_wrong, std::move(complaint),
                ways.empty() ? "Spell the kernel in another way. --save writes a test file to try "
                               "that with, and to report."
                             : "For the right result, " + text::join(ways, ", or ") + ".");
    judgement.result.advice_tested = !ways.empty();
    judgement.result.spec = spec::c("the-opencl-c-programming-language");
    if (is_sure) judgement.result.severity = Severity::violation;
    judgement.right = &right;
    return judgement;
  }

  Judgement blame_other(const Voices& rivals) {
    // The inspector and the unoptimised build only help out, so their own faults are no news.
    const auto& first = rivals.front();
    if (first.device == home_ || first.device == replayer_.inspector() || !own().has_ended())
      return own().has_ended()
                 ? agreement()
                 : failure(Ruling::undecided, contrast(own(), output_of(first), names_of(rivals)),
                           "Check its indices, and that its loops end.");
    auto complaint = contrast(own(), output_of(first), names_of(rivals));
    complaint.summary += text::format(". {} is probably the odd one out, and this driver right",
                                      replayer_.devices()[first.device].name);
    auto judgement = failure(Ruling::other_is_wrong, std::move(complaint),
                             "Watch the program on that driver, to try workarounds there.");
    judgement.result.severity = Severity::note;
    judgement.right = &own();
    return judgement;
  }

  // A driver that gives the other side's answer when it builds in another way has lost. Otherwise
  // the side with more independent drivers wins.
  Judgement weigh() {
    Voices rivals;
    for (const auto& voice : dissenters()) {
      const auto side = those_like(output_of(voice));
      if (rivals.empty() || weight_of(side) > weight_of(rivals)) rivals = side;
    }
    const auto& theirs = output_of(rivals.front());
    const auto ours = weight_of(own_side());
    const auto others = weight_of(rivals);
    const auto cures = ways_to(home_, theirs);
    const bool we_yield = !cures.empty() && others.first > 0;
    const bool they_yield = others.first > 0 && !ways_to(rivals.front().device, own()).empty();
    if (we_yield != they_yield) return we_yield ? blame_device(rivals, cures) : blame_other(rivals);
    if (others.first > ours.first) return blame_device(rivals, cures);
    if (ours.first > std::max<std::size_t>(others.first, 1)) return blame_other(rivals);
    auto complaint = contrast(own(), theirs, names_of(rivals));
    complaint.summary += ". Nothing shows which side is right. " + what_is_open();
    return failure(Ruling::undecided, std::move(complaint),
                   "Add a driver of another maker, with --against.");
  }

  Replays& replays_;
  Replayer& replayer_;
  std::size_t home_;
  const Output* recorded_;
  double items_ = 1;
  std::vector<std::size_t> others_;
  std::map<std::pair<const Output*, const Output*>, bool> agreements_;
  std::optional<Complained> mistake_;
  bool was_inspected_ = false;
  bool is_clean_ = false;
};

}  // namespace

Judgement judge(Replays& replays, std::size_t device, const Output* recorded) {
  return Judge(replays, device, recorded).run();
}

}  // namespace clprobe::replay

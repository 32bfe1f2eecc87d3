#include "experiment/ruling.hpp"

#include <algorithm>
#include <set>

namespace clprobe::experiment {
namespace {

using Kind = Ruling::Kind;
using Replay = Evidence::Replay;

bool shows(const Showing& device) {
  return device.usual == Shown::yes || device.unoptimised == Shown::yes ||
         device.setting == Shown::yes;
}

// Without the optimiser and in one more build, and no other way of running groups ends it.
bool holds(const Showing& device) {
  return device.unoptimised == Shown::yes &&
         (device.usual == Shown::yes || device.setting == Shown::yes) &&
         device.setting != Shown::no && device.single_items != Shown::no;
}

// Nothing tells it from a fault of the driver, nor shows that it is one.
bool is_suspect(const Showing& device) {
  return holds(device) || (device.usual == Shown::yes && device.unoptimised == Shown::not_run &&
                           device.setting != Shown::no && device.single_items != Shown::no);
}

bool is_refuted(const Sign& sign, const Evidence& evidence) {
  return evidence.is_clean && mistake_of(sign.kind) == Mistake::race;
}

const Sign* first_sign(const Evidence& evidence, const auto& counts) {
  for (const auto& sign : evidence.signs) {
    if (!is_refuted(sign, evidence) && counts(sign)) return &sign;
  }
  return nullptr;
}

const Sign* sign_shown(const Evidence& evidence, const auto& by) {
  return first_sign(evidence, [&](const Sign& sign) {
    return std::any_of(sign.showings.begin(), sign.showings.end(), by);
  });
}

// The builds that give the other result must be free of signs, or they are no better.
const Sign* sign_among_rivals(const Evidence& evidence, const Dissent& dissent) {
  return sign_shown(evidence, [&](const Showing& device) {
    if (!device.is_home) return device.maker != evidence.home_maker && holds(device);
    return dissent.makers_against == 0 && holds(device);
  });
}

// The rival's build must stand by its result through all three rewritings. If the usual build does
// too, either may be right about undefined code, such as a race that only lock-step changes.
bool loses_against_itself(const Evidence& evidence, const Dissent& dissent) {
  constexpr std::size_t rewritings = 3;
  if (evidence.replay != Replay::ended) return !evidence.may_leave_private_memory;
  if (dissent.rewritings_against < rewritings || evidence.may_be_racy) return false;
  if (dissent.rewritings_against > rewritings) return true;
  const bool is_only_in_lock_step = dissent.is_cured_by_setting || dissent.is_cured_in_single_items;
  return !evidence.may_leave_private_memory &&
         !(is_only_in_lock_step &&
           (dissent.rewritings_for >= rewritings || evidence.may_lose_updates));
}

bool is_home_outweighed(const Evidence& evidence, const Dissent& dissent) {
  if (dissent.rival_yields) return false;
  if (!dissent.is_cured()) return dissent.makers_against > dissent.makers_for + 1;
  return dissent.makers_against > 0 ||
         (dissent.makers_for == 0 && loses_against_itself(evidence, dissent));
}

bool is_rival_outweighed(const Dissent& dissent) {
  if (dissent.makers_against == 0)
    return dissent.makers_for > 0 || dissent.rival_yields ||
           dissent.rewritings_for > dissent.rewritings_against;
  return !dissent.is_cured() &&
         (dissent.rival_yields || dissent.makers_for >= dissent.makers_against);
}

// Undefined behaviour that only Oclgrind would have seen.
bool may_be_undefined(const Evidence& evidence) {
  return !evidence.is_clean && (evidence.may_diverge || evidence.is_spirv ||
                                (evidence.replay == Replay::crashed && evidence.may_be_misaligned));
}

Ruling weigh(const Evidence& evidence, const Dissent& dissent, const Sign* suspicion) {
  const bool has_ended = evidence.replay == Replay::ended;
  if (has_ended && dissent.allowance != Allowance::none && suspicion == nullptr)
    return {Kind::allowed};
  if (const auto* sign = sign_among_rivals(evidence, dissent))
    return {Kind::suspected_mistake, Severity::hazard, Blame::unknown, sign};
  // A kernel that is merely slow seems to hang, unless the same device can be quick at it.
  const bool may_be_slow = evidence.replay == Replay::hung && !dissent.is_cured();
  if (is_home_outweighed(evidence, dissent) && !may_be_undefined(evidence) && !may_be_slow &&
      dissent.allowance == Allowance::none) {
    // Only an optimiser draws conclusions from a signed overflow.
    const bool is_sure = evidence.is_clean && dissent.makers_against > 0 &&
                         evidence.replay != Replay::hung && !evidence.may_overflow &&
                         !evidence.may_depend_on_atomics;
    return {Kind::driver_is_wrong, is_sure ? Severity::violation : Severity::hazard, Blame::driver};
  }
  if (suspicion != nullptr)
    return {Kind::suspected_mistake, Severity::hazard, Blame::unknown, suspicion};
  // A race can outvote the right result, and in SPIR-V nothing has looked for one.
  if (has_ended && !evidence.is_spirv && is_rival_outweighed(dissent))
    return {Kind::other_is_wrong};
  return {has_ended ? Kind::unexplained_dissent : Kind::unexplained_end, Severity::hazard};
}

}  // namespace

Mistake mistake_of(Sign::Kind kind) {
  switch (kind) {
    using enum Sign::Kind;
    case overrun:
    case index:
    case wild_pointer:
    case band_read:
    case invalid_access:
    case past_inner_array:
      return Mistake::out_of_bounds;
    case store_to_read_only:
    case load_from_write_only:
      return Mistake::access;
    case divergence:
      return Mistake::barrier;
    case lost_update:
    case order:
    case conflict:
    case missing_wait:
      return Mistake::race;
    case unwritten_local:
    case unwritten_private:
    case unwritten_buffer:
      return Mistake::uninitialised;
    case misaligned:
      break;
  }
  return Mistake::other;
}

bool is_confirmed(const Sign& sign) {
  const auto& devices = sign.showings;
  std::set<std::string> showing;
  for (const auto& device : devices) {
    if (shows(device)) showing.insert(device.maker);
  }
  const auto contradicts = [&](const Showing& device) {
    return device.usual == Shown::no && !showing.contains(device.maker);
  };
  return sign.is_from_oclgrind || showing.size() > 1 ||
         (std::any_of(devices.begin(), devices.end(), holds) &&
          std::none_of(devices.begin(), devices.end(), contradicts));
}

Ruling ruling(const Evidence& evidence) {
  // Around a barrier that is never reached, several drivers make all work-items take one path, in
  // every build. That can imitate any sign but divergence.
  const auto accuses = [&](const Sign& sign) {
    if (sign.kind == Sign::Kind::order && evidence.has_clean_logs) return false;
    return is_confirmed(sign) && (!evidence.has_uneven_barrier || sign.is_from_oclgrind ||
                                  sign.kind == Sign::Kind::divergence);
  };
  if (const auto* sign = first_sign(evidence, accuses))
    return {Kind::mistake, Severity::hazard, Blame::program, sign};
  const bool has_died = evidence.replay == Replay::crashed || evidence.replay == Replay::hung;
  // The program has survived the launch, so a replay that dies has lacked something.
  if (evidence.replay == Replay::impossible || (has_died && evidence.has_ended))
    return {Kind::not_judged};
  const auto* suspicion = sign_shown(
      evidence, [](const Showing& device) { return device.is_home && is_suspect(device); });
  Ruling lesser{evidence.idle_race ? Kind::idle_race : Kind::passed};
  if (evidence.dissent) lesser = weigh(evidence, *evidence.dissent, suspicion);
  if (lesser.severity > Severity::note) return lesser;
  if (suspicion != nullptr)
    return {Kind::suspected_mistake, Severity::hazard, Blame::unknown, suspicion};
  if (evidence.replay != Replay::ended) return {Kind::unexplained_end, Severity::hazard};
  if (!evidence.deviation) return lesser;
  if (evidence.deviation->allowance == Allowance::none)
    return {Kind::unexplained_deviation, Severity::hazard};
  return lesser.is_failure() ? lesser : Ruling{Kind::allowed};
}

Ruling ruling_on_recording(const Evidence& evidence) {
  auto here = evidence;
  here.deviation.reset();
  const auto own = ruling(here);
  if (own.kind == Kind::mistake) return ruling(evidence);
  if (own.kind >= Kind::not_judged) return {Kind::not_judged};
  if (!evidence.deviation) return {};
  if (evidence.deviation->allowance != Allowance::none) return {Kind::allowed};
  if (evidence.makers_agreeing < 2 || may_be_undefined(evidence) ||
      evidence.has_overlapping_buffers)
    return {Kind::unexplained_deviation, Severity::hazard};
  return {Kind::driver_is_wrong, Severity::hazard, Blame::driver};
}

}  // namespace clprobe::experiment

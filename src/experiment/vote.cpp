#include "experiment/vote.hpp"

#include <algorithm>

#include "experiment/variants.hpp"
#include "experiment/wording.hpp"

namespace clprobe::experiment {

Allowance allowance_in(const Trials& trials) {
  const auto& traits = trials.traits;
  const auto& arguments = trials.launch.arguments;
  if (traits.has_sub_groups) return Allowance::sub_groups;
  if (traits.reads_machine || traits.names_its_file) return Allowance::machine;
  if (has_free_groups(trials)) return Allowance::group_size;
  if (trials.program.has_unknown_text()) return Allowance::unknown_text;
  const bool has_alias = std::any_of(arguments.begin(), arguments.end(), [](const auto& one) {
    return one.kind == launch::TestArgument::Kind::alias;
  });
  return has_alias && traits.has_restrict ? Allowance::aliasing : Allowance::none;
}

Vote::Vote(Trials& trials, OpenValues& open, const std::vector<Build>& builds)
    : trials_(trials), open_(open), home_{trials.program.home()} {
  for (const auto& build : builds) {
    // One that cannot run it has no say.
    if (!trials.of({build}).is_sound()) continue;
    (agree(home_, build) ? supporters_ : dissenters_).push_back(build);
  }
  const auto weight = [&](const std::vector<Build>& side) {
    return std::pair(makers_among(side), side.size());
  };
  for (const auto& dissenter : dissenters_) {
    auto side = dissenters_;
    std::erase_if(side, [&](const Build& other) { return !agree(dissenter, other); });
    if (weight(side) > weight(rivals_)) rivals_ = std::move(side);
  }
}

bool Vote::agree(const Build& first, const Build& second) {
  const auto& ours = trials_.of({first});
  const auto& theirs = trials_.of({second});
  if (!ours.is_sound() || !theirs.is_sound()) return false;
  return open_.unexplained(ours, theirs, {first, second}).differences.empty();
}

std::size_t Vote::makers_among(const std::vector<Build>& builds) const {
  const auto& devices = trials_.replayer.devices();
  std::set<std::string> makers{devices[home_.device].maker};
  for (const auto& build : builds) makers.insert(devices[build.device].maker);
  return makers.size() - 1;
}

Dissent Vote::dissent() {
  using Mode = Build::Mode;
  const auto& replayer = trials_.replayer;
  const auto rival = rivals_.front();
  const auto& right = trials_.of({rival});
  const auto is_rival = [&](Mode mode) {
    return std::count(rivals_.begin(), rivals_.end(), Build{home_.device, mode}) > 0;
  };
  Dissent dissent{.makers_against = makers_among(rivals_),
                  .makers_for = makers_among(supporters_),
                  .is_cured_unoptimised = is_rival(Mode::unoptimised),
                  .is_cured_by_setting = is_rival(Mode::setting),
                  .is_cured_in_single_items = is_rival(Mode::single_items),
                  .allowance = allowance_in(trials_)};
  for (const auto& build : rivals_)
    dissent.rivals.push_back(name_of(build, replayer, home_.device));
  for (const auto mode : {Mode::unoptimised, Mode::setting}) {
    // Two makers stand, whatever becomes of another build of one of them.
    const Build other{rival.device, mode};
    if (rival.device != home_.device && dissent.makers_against < 2 && trials_.has(other))
      dissent.rival_yields = dissent.rival_yields || agree(home_, other);
  }
  const auto& own = trials_.plain();
  if (!own.is_sound()) return dissent;
  const auto rest = open_.unexplained(own, right, {home_, rival});
  if (!rest.differences.empty()) dissent.contrast = trials_.contrast(rest.differences, own, right);
  if (dissent.allowance == Allowance::none) dissent.allowance = rest.allowance;
  if (dissent.makers_against == 0 && dissent.makers_for == 0 && rival.device == home_.device) {
    for (const auto& build : {home_, rival}) {
      auto variants = in_other_orders(trials_, build);
      variants.push_back(guarded(trials_, build));
      for (const auto& variant : variants) {
        const auto& output = trials_.of(variant);
        if (!output.is_sound()) continue;
        dissent.rewritings_for +=
            open_.unexplained(output, own, {build}).differences.empty() ? 1 : 0;
        dissent.rewritings_against +=
            open_.unexplained(output, right, {build}).differences.empty() ? 1 : 0;
      }
    }
  }
  for (const auto* run : {trials_.recorded(), &trials_.of(repeated({home_}))}) {
    dissent.is_sometimes_right |=
        run != nullptr && run->has_ended() && trials_.differences(*run, right).empty();
  }
  return dissent;
}

}  // namespace clprobe::experiment

#include "experiment/screening.hpp"

#include <algorithm>

#include "experiment/logs.hpp"
#include "experiment/variants.hpp"
#include "experiment/wording.hpp"

namespace clprobe::experiment {
namespace {

bool is_like_plain(Trials& trials, const Output& output) {
  if (!output.has_ended()) return !output.has_died();
  return is_free_of_signs(trials, output) && trials.differences(trials.plain(), output).empty();
}

Evidence::Replay kind_of_replay(const Output& plain) {
  using enum Evidence::Replay;
  if (plain.has_ended()) return plain.is_sound() ? ended : overran;
  if (!plain.has_died()) return impossible;
  return plain.seen.is(Failure::Kind::hang) ? hung : crashed;
}

std::string_view why_no_other_order(const Trials& trials) {
  if (trials.program.is_binary()) return why_no_source(trials.program);
  if (has_free_groups(trials)) return free_group_size;
  if (!has_uniform_groups(trials.launch)) return "its groups differ in size";
  return trials.traits.may_wait ? "its work-items may wait for each other"
                                : "it depends on the device's own order";
}

void note_checks(Trials& trials, const Variant& first, const Variant& second, Fields& checks) {
  const bool is_binary = trials.program.is_binary();
  const auto& output = trials.of(trials.of(first).has_ended() ? first : second);
  const auto status = output.has_ended() ? passed : not_run(output.seen);
  checks[check::bounds] = checks[check::unwritten] = checks[check::flags] = status;
  if (output.seen.facts.contains("lacks_bands"))
    checks[check::bounds] = not_run("the device's memory has no room for bands");
  checks[check::order] =
      first.rewriting.changes_order() ? status : not_run(why_no_other_order(trials));
  if (output.has_ended() && output.guarded == nullptr && (is_binary || trials.traits.uses_groups))
    checks[check::local] =
        not_run(is_binary ? why_no_source(trials.program) : "clprobe could not add guards to it");
  const auto& unoptimised = trials.of(second);
  checks[check::unoptimised] = unoptimised.has_ended() ? passed : not_run(unoptimised.seen);
  if (trials.program.is_native())
    checks[check::unoptimised] = not_run(why_no_source(trials.program));
}

}  // namespace

Variant changed_all_over(const Trials& trials, const Build& build, std::uint8_t pattern) {
  const auto orders = in_other_orders(trials, build);
  auto variant = guarded(trials, build);
  if (!orders.empty()) variant = pattern == pattern_b ? orders.front() : orders.back();
  if (auto& guards = variant.rewriting.guards) guards->private_fill = pattern;
  variant.bands = variant.local_fill = pattern;
  variant.buffer_fill = pattern;
  return variant;
}

bool is_free_of_signs(const Trials& trials, const Output& output) {
  const auto is_forbidden_store = [&](const auto& entry) {
    return entry.second.before != entry.second.after &&
           trials.launch.arguments[entry.first].access == launch::TestArgument::Access::read_only;
  };
  return output.overruns.empty() && !site_out_of_bounds(output, false) &&
         !site_out_of_bounds(output, true) &&
         !(has_logs(output) &&
           (has_diverged(output) || conflict_in(output, trials.traits, false))) &&
         std::none_of(output.memories.begin(), output.memories.end(), is_forbidden_store);
}

// These two change how a driver runs a group.
bool is_screened(const Trials& trials, Build::Mode mode) {
  return trials.has({trials.program.home(), mode}) &&
         (mode == Build::Mode::single_items ||
          (mode == Build::Mode::setting && trials.traits.has_barriers));
}

bool screen(Trials& trials, const std::vector<Build>& others, const std::optional<Variant>& beside,
            Evidence& evidence) {
  const Build home{trials.program.home()};
  std::vector<Variant> variants{{home}};
  for (const auto& other : others) variants.push_back({other});
  auto at_first = variants;
  if (beside) at_first.push_back(*beside);
  trials.prepare(at_first);
  evidence.seen = trials.plain().seen;
  evidence.replay = kind_of_replay(trials.plain());

  const Build unoptimised{home.device, Build::Mode::unoptimised};
  auto first = changed_all_over(trials, home, pattern_b);
  const auto second =
      changed_all_over(trials, trials.has(unoptimised) ? unoptimised : home, pattern_a);
  variants.insert(variants.end(), {first, second});
  for (const auto mode : {Build::Mode::setting, Build::Mode::single_items}) {
    if (is_screened(trials, mode)) variants.push_back({{home.device, mode}});
  }
  trials.prepare(variants);
  const auto reordered = first;
  // Bands and patterns need no other source, which may not fit the launch.
  if (!trials.of(first).has_ended() && !trials.of(first).has_died() &&
      !trials.of(second).has_ended()) {
    first.rewriting = {};
    variants.push_back(first);
  }
  note_checks(trials, first, second, evidence.checks);
  if (first != reordered && reordered.rewriting.changes_order())
    evidence.checks[check::order] = not_run(trials.of(reordered).seen);
  variants.push_back(repeated({home}));
  return trials.plain().is_sound() &&
         std::all_of(variants.begin(), variants.end(),
                     [&](const Variant& one) { return is_like_plain(trials, trials.of(one)); });
}

}  // namespace clprobe::experiment

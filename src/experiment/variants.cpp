#include "experiment/variants.hpp"

namespace clprobe::experiment {

Variant guarded(const Trials& trials, const Build& build) {
  if (trials.program.is_binary()) return {build};
  Variant variant{build};
  // Logs cost the optimiser much time.
  variant.rewriting.guards = kernel_source::Guards{.private_fill = pattern_a,
                                                   .logs = build.mode == Build::Mode::unoptimised};
  if (has_uniform_groups(trials.launch)) variant.rewriting.order.emplace();
  return variant;
}

Variant repeated(Variant variant) {
  ++variant.repeat;
  return variant;
}

bool has_free_groups(const Trials& trials) {
  return trials.launch.local.empty() && trials.traits.uses_groups;
}

bool has_uniform_groups(const launch::Launch& launch) {
  for (std::size_t i = 0; i < launch.local.size(); ++i) {
    if (launch.local[i] == 0 || launch.global[i] % launch.local[i] != 0) return false;
  }
  return true;
}

std::vector<Variant> in_other_orders(const Trials& trials, const Build& build) {
  using Items = kernel_source::Order::Items;
  const auto& traits = trials.traits;
  const bool reverses_groups = !traits.may_wait;
  const bool is_gpu = trials.replayer.is_gpu(build.device);
  if (trials.program.is_binary() || (is_gpu && traits.may_wait) || traits.reads_machine ||
      has_free_groups(trials) || !has_uniform_groups(trials.launch) ||
      (traits.fixes_lanes && !reverses_groups))
    return {};
  std::vector<Variant> variants;
  for (const auto items : {Items::scattered, Items::reversed}) {
    variants.push_back(guarded(trials, build));
    variants.back().rewriting.order =
        kernel_source::Order{traits.fixes_lanes ? Items::as_given : items, reverses_groups,
                             is_gpu && traits.has_barriers && !traits.fixes_lanes};
  }
  return variants;
}

std::optional<Differences> moved_by_order(Trials& trials, const Build& build) {
  const auto usual = guarded(trials, build);
  const auto orders = in_other_orders(trials, build);
  if (orders.empty() || !trials.of(usual).has_ended()) return std::nullopt;
  trials.prepare(orders);
  std::optional<Differences> moved;
  for (const auto& variant : {orders.front(), orders.back(), repeated(usual)}) {
    const auto& output = trials.of(variant);
    if (!output.has_ended() || (variant.repeat > 0 && !moved)) continue;
    if (!moved) moved.emplace();
    add(*moved, trials.differences(trials.of(usual), output));
  }
  return moved;
}

}  // namespace clprobe::experiment

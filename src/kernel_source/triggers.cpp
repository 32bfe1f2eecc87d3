#include "kernel_source/triggers.hpp"

#include <algorithm>

namespace clprobe::kernel_source {
namespace {

// The probes try scalars before vectors, and 32 bits before the other sizes of float. So a failure
// at a later type clears the earlier ones.
bool may_fail_like(std::string_view failed, std::string_view type) {
  const auto is_vector = [](std::string_view one) { return scalar_of(one) != one; };
  const auto scalar = scalar_of(failed);
  const bool needs_same = scalar == "double" || scalar == "half" || scalar.ends_with("long");
  return (!is_vector(failed) || is_vector(type)) &&
         (!needs_same || scalar_of(type).ends_with(scalar.substr(scalar.size() - 4)));
}

void narrow(Trigger& trigger, std::string_view summary) {
  const auto failure = tokens_of(summary);  // "float2: sin(...", if it is of a call
  if (failure.size() > 3 && !scalar_of(failure[0].text).empty() && failure[1] == ":" &&
      failure[3] == "(")
    trigger.type = failure[0].text;
  for (std::size_t i = 0; i + 1 < failure.size(); ++i) {
    const auto call = std::string(failure[i].text).append(failure[i + 1].text);
    if (!text::has(trigger.constructs, call)) continue;
    trigger.constructs = {call};
    return;
  }
}

}  // namespace

std::vector<Occurrence> Trigger::occurrences_in(const Constructs& found) const {
  std::vector<Occurrence> all;
  for (const auto& [construct, occurrences] : found) {
    if (!text::matches_any(constructs, construct)) continue;
    for (const auto& one : occurrences) {
      if (type.empty() || one.types.empty() ||
          std::any_of(one.types.begin(), one.types.end(),
                      [&](const auto& own) { return may_fail_like(type, own); }))
        all.push_back(one);
    }
  }
  return all;
}

Constructs constructs_of(const ProbeInfo& probe) {
  const auto& kernel = probe.kernel;
  const auto options = kernel.options + " " + kernel.own_options;
  auto found = constructs_in(Outline(kernel.text(), options));
  for (const auto& option : text::words(options)) found[option].emplace_back();
  return found;
}

Trigger trigger_of(const ProbeInfo& probe, std::string_view summary) {
  const auto declared = probe.trigger.text();
  const auto lists = text::split(declared, '>');
  const auto own = lists.size() > 1 ? constructs_of(probe) : Constructs();
  for (std::size_t rank = 0; rank < lists.size(); ++rank) {
    Trigger trigger{.constructs = text::words(lists[rank]), .rank = rank};
    if (lists.size() > 1 && !trigger.is_in(own)) continue;
    narrow(trigger, summary);
    return trigger;
  }
  return {};
}

}  // namespace clprobe::kernel_source

#include "experiment/logs.hpp"

#include <algorithm>
#include <span>

#include "os/paths.hpp"
#include "probe/launch.hpp"

namespace clprobe::experiment {
namespace {

using kernel_source::GuardedKernel;
using kernel_source::Site;

struct Access {
  const Site* site;
  std::size_t item;
  std::uint32_t group;
  std::uint32_t barriers;
};

std::span<const std::uint32_t> log_of(const Output& output, std::size_t item) {
  return std::span(output.control)
      .subspan(output.guarded->word_of_log(item), GuardedKernel::log_words);
}

// The group that owns the local memory or else 0, and the address.
using Element = std::pair<std::uint32_t, std::uint32_t>;

std::map<Element, std::vector<Access>> accesses_in(const Output& output) {
  const auto& sites = output.guarded->sites;
  std::map<Element, std::vector<Access>> accesses;
  for (std::size_t item = 0; item < GuardedKernel::logged_items; ++item) {
    const auto log = log_of(output, item);
    for (std::size_t i = 2; i < log.size() && log[i] > 0 && log[i] <= sites.size(); i += 3) {
      const auto& site = sites[log[i] - 1];
      accesses[{site.is_local ? log[0] : 0, log[i + 1]}].push_back(
          {&site, item, log[0], log[i + 2]});
    }
  }
  return accesses;
}

bool are_unordered(const Access& a, const Access& b, const kernel_source::Traits& traits) {
  const bool knows_barriers = !traits.has_hidden_barriers && !traits.has_sub_groups;
  return a.item != b.item && (a.group != b.group || (knows_barriers && a.barriers == b.barriers));
}

}  // namespace

Place place_of(const Site& site) {
  const auto file = os::file_name(site.file);
  return {file == "input.cl" ? "" : file, site.line};
}

std::optional<std::size_t> site_out_of_bounds(const Output& output, bool of_bands) {
  if (output.guarded == nullptr || !output.has_ended()) return std::nullopt;
  const auto& sites = output.guarded->sites;
  for (std::size_t i = 0; i < sites.size(); ++i) {
    if ((sites[i].line == 0) == of_bands && output.control[output.guarded->word_of_site(i)] == 1)
      return i;
  }
  return std::nullopt;
}

bool has_logs(const Output& output) {
  return output.guarded != nullptr && output.control.size() > output.guarded->word_of_log(0);
}

bool has_diverged(const Output& output) {
  std::map<std::uint32_t, std::uint32_t> barriers;  // by group
  for (std::size_t item = 0; item < GuardedKernel::logged_items; ++item) {
    const auto log = log_of(output, item);
    if (log[1] != 0 && barriers.try_emplace(log[0], log[1]).first->second != log[1]) return true;
  }
  return false;
}

bool rules_out_races(const Output& output, const launch::Launch& launch,
                     const kernel_source::Traits& traits) {
  using enum launch::TestArgument::Kind;
  const auto& arguments = launch.arguments;
  const std::size_t memories = std::count_if(
      arguments.begin(), arguments.end(),
      [](const auto& one) { return one.kind == buffer || one.kind == image || one.kind == alias; });
  const auto items = Extent(launch.global).items();
  if (!has_logs(output) || !output.guarded->logs_every_access || traits.has_hidden_barriers ||
      traits.has_sub_groups || items > GuardedKernel::logged_items ||
      output.guarded->buffers + output.guarded->local_arguments != memories)
    return false;
  for (std::size_t item = 0; item < GuardedKernel::logged_items; ++item) {
    // A full log may have missed some.
    if (log_of(output, item)[GuardedKernel::log_words - 3] != 0) return false;
  }
  return !have_met_at_a_store(output, traits);
}

bool have_met_at_a_store(const Output& output, const kernel_source::Traits& traits) {
  for (const auto& [element, accesses] : accesses_in(output)) {
    for (const auto& store : accesses) {
      if (store.site->use != Site::Use::read &&
          std::any_of(accesses.begin(), accesses.end(),
                      [&](const Access& other) { return are_unordered(store, other, traits); }))
        return true;
    }
  }
  return false;
}

std::optional<Conflict> conflict_in(const Output& output, const kernel_source::Traits& traits,
                                    bool of_updates) {
  // With atomics a kernel can build its own locks and signals.
  if (traits.uses_atomic_results) return std::nullopt;
  for (const auto& [element, accesses] : accesses_in(output)) {
    constexpr std::size_t most_stores = 16;
    std::size_t stores = 0;
    for (const auto& store : accesses) {
      if (of_updates ? store.site->use != Site::Use::update : store.site->use == Site::Use::read)
        continue;
      if (++stores > most_stores) break;
      for (const auto& other : accesses) {
        if ((other.site->use == Site::Use::update ||
             (!of_updates && other.site->use == Site::Use::read)) &&
            are_unordered(store, other, traits))
          return Conflict{*store.site, *other.site};
      }
    }
  }
  return std::nullopt;
}

}  // namespace clprobe::experiment

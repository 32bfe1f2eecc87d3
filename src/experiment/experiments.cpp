#include "experiment/experiments.hpp"

#include <algorithm>

#include "experiment/logs.hpp"
#include "experiment/variants.hpp"

namespace clprobe::experiment {
namespace {

using launch::TestArgument;

std::size_t count_of_stores(const Output::Memory& memory, const Reading& reading) {
  std::size_t count = 0;
  reading.for_each(memory.after->size(), [&](std::size_t offset, const ElementType& type) {
    count +=
        memory.after->compare(offset, type.size, *memory.before, offset, type.size) != 0 ? 1 : 0;
  });
  return count;
}

// Whether each byte that differs is still the pattern.
bool are_copies(const Offsets& offsets, const Reading& reading, std::string_view first,
                std::string_view second) {
  return std::all_of(offsets.begin(), offsets.end(), [&](std::size_t offset) {
    for (auto i = offset; i < offset + reading.scalar_at(offset).type.size; ++i) {
      const bool is_pattern = first[i] == pattern_a && second[i] >= pattern_b &&
                              second[i] < pattern_b + kernel_source::pattern_values;
      if (first[i] != second[i] && !is_pattern) return false;
    }
    return true;
  });
}

// Such as a member or a lane that is never set, and that nobody need read.
bool are_spare_parts(const Offsets& offsets, const Reading& reading) {
  std::set<std::size_t> parts;
  for (const auto offset : offsets) parts.insert((offset - reading.start) % reading.size);
  return reading.is_opaque || parts.size() < reading.scalars.size() ||
         std::all_of(offsets.begin(), offsets.end(), [&](std::size_t offset) {
           return offsets.size() > 1 && reading.scalars.size() == 1 &&
                  (offset - reading.origin) / reading.size % 4 == 3 &&
                  offset <= offsets.front() + 4 * reading.size * offsets.size();
         });
}

}  // namespace

const Experiments::Finding& Experiments::run(Sign::Kind kind, const Build& build) {
  if (!findings_.contains({kind, build})) {
    // SPIR-V comes optimised, and a driver may ignore the option, so that build confirms nothing.
    const bool counts = !trials_.program.is_spirv() || build.mode != Build::Mode::unoptimised;
    auto finding = counts && trials_.has(build) ? dispatch(kind, build) : Finding();
    finding.sign.kind = kind;
    findings_[{kind, build}] = std::move(finding);
  }
  return findings_.at({kind, build});
}

Experiments::Finding Experiments::dispatch(Sign::Kind kind, const Build& build) {
  const auto first = guarded(trials_, build);
  auto second = first;
  switch (kind) {
    case Sign::Kind::index:
      return index(build);
    case Sign::Kind::wild_pointer:
      return wild_pointer(build);
    case Sign::Kind::overrun:
      return overrun(build);
    case Sign::Kind::store_to_read_only:
      return store_to_read_only(build);
    case Sign::Kind::divergence:
    case Sign::Kind::lost_update:
    case Sign::Kind::conflict:
      return from_logs(kind, build);
    case Sign::Kind::order:
      return order(build);
    case Sign::Kind::band_read:
      second.bands = pattern_b;
      return dependence(first, second, Counting::all);
    case Sign::Kind::load_from_write_only:
    case Sign::Kind::unwritten_buffer:
      return buffer_fill(build, kind == Sign::Kind::load_from_write_only);
    case Sign::Kind::unwritten_local:
      if (trials_.of(first).guarded == nullptr) return {};
      second.local_fill = pattern_b;
      return dependence(first, second, Counting::no_padding);
    case Sign::Kind::unwritten_private:
      if (!second.rewriting.guards) return {};
      second.rewriting.guards->private_fill = pattern_b;
      return dependence(first, second, Counting::no_padding);
    default:
      return {};
  }
}

Sign Experiments::sign_at(const kernel_source::Site& site) {
  Sign sign{.memory = site.name,
            .is_store = site.use != kernel_source::Site::Use::read,
            .is_local = site.is_local};
  if (site.line > 0) sign.places.push_back(place_of(site));
  if (site.argument && *site.argument < trials_.launch.arguments.size()) {
    const auto& argument = trials_.launch.arguments[*site.argument];
    sign.memory = "argument " + std::to_string(argument.index) + " (" + site.name + ")";
    sign.size = argument.reach > 0 ? argument.reach : argument.size();
  }
  return sign;
}

Sign Experiments::sign_at(const Overrun& overrun) {
  return {.memory = trials_.name_of(overrun.argument),
          .is_store = true,
          .size = trials_.launch.arguments[overrun.argument].size(),
          .bytes_before = overrun.bytes_before,
          .bytes_after = overrun.bytes_after};
}

Experiments::Finding Experiments::index(const Build& build) {
  const auto& output = trials_.of(guarded(trials_, build));
  if (!output.has_ended() || output.guarded == nullptr) return {};
  const auto number = site_out_of_bounds(output, false);
  if (!number) return Shown::no;
  const auto& site = output.guarded->sites[*number];
  auto sign = sign_at(site);
  sign.index = static_cast<std::int32_t>(output.control[output.guarded->word_of_site(*number) + 1]);
  if (!sign.is_store) return sign;
  // Against zeros, the high bytes of a small number would not show.
  auto variant = guarded(trials_, build);
  variant.bands = pattern_b;
  for (const auto& [argument, before, after] : trials_.of(variant).overruns) {
    if (argument == site.argument)
      std::tie(sign.bytes_before, sign.bytes_after) = std::pair(before, after);
  }
  return sign;
}

Experiments::Finding Experiments::wild_pointer(const Build& build) {
  auto variant = guarded(trials_, build);
  if (!variant.rewriting.guards || trials_.launch.has_offsets()) return {};
  variant.rewriting.guards =
      kernel_source::Guards{.checks = kernel_source::Guards::Checks::pointers};
  const auto& output = trials_.of(variant);
  const auto& arguments = trials_.launch.arguments;
  const std::size_t buffers =
      std::count_if(arguments.begin(), arguments.end(), [](const TestArgument& one) {
        return one.kind == TestArgument::Kind::alias ||
               (one.kind == TestArgument::Kind::buffer && !one.is_local());
      });
  // A pointer into a buffer that the guards have missed would seem wild.
  if (!output.has_ended() || output.guarded == nullptr || output.guarded->buffers != buffers ||
      output.guarded->parameters != arguments.size())
    return {};
  const auto site = site_out_of_bounds(output, false);
  return site ? Finding(sign_at(output.guarded->sites[*site])) : Shown::no;
}

// A store of one pattern shows only against the other.
Experiments::Finding Experiments::overrun(const Build& build) {
  auto variant = guarded(trials_, build);
  Shown shown = Shown::not_run;
  for (const auto pattern : {pattern_b, pattern_a}) {
    variant.bands = pattern;
    const auto& output = trials_.of(variant);
    if (!output.overruns.empty()) return sign_at(output.overruns.front());
    if (const auto site = site_out_of_bounds(output, true))
      return sign_at(output.guarded->sites[*site]);
    if (output.has_ended()) shown = Shown::no;
  }
  return shown;
}

Experiments::Finding Experiments::store_to_read_only(const Build& build) {
  const auto& output = trials_.of(guarded(trials_, build));
  if (!output.has_ended()) return {};
  for (const auto& [index, memory] : output.memories) {
    if (trials_.launch.arguments[index].access == TestArgument::Access::read_only &&
        memory.before != memory.after)
      return Sign{.memory = trials_.name_of(index), .is_store = true};
  }
  return Shown::no;
}

Experiments::Finding Experiments::from_logs(Sign::Kind kind, const Build& build) {
  auto variant = guarded(trials_, build);
  if (!variant.rewriting.guards || !has_uniform_groups(trials_.launch)) return {};
  variant.rewriting.guards->logs = true;
  const auto& output = trials_.of(variant);
  if (!has_logs(output)) return {};
  if (kind == Sign::Kind::divergence) return has_diverged(output) ? Finding(Sign()) : Shown::no;
  const auto conflict = conflict_in(output, trials_.traits, kind == Sign::Kind::lost_update);
  if (!conflict) return Shown::no;
  auto sign = sign_at(conflict->store);
  if (const auto other = place_of(conflict->other); other != sign.places.front())
    sign.places.push_back(other);
  return sign;
}

Experiments::Finding Experiments::order(const Build& build) {
  if (!moved_by_order(trials_, build)) return {};
  const auto usual = guarded(trials_, build);
  const auto& ours = trials_.of(usual);
  auto variants = in_other_orders(trials_, build);
  variants.insert(variants.begin(), repeated(usual));
  for (const auto& variant : variants) {
    const auto& theirs = trials_.of(variant);
    if (!theirs.has_ended()) continue;
    auto rest = open_.without_atomics(trials_.differences(ours, theirs), ours, theirs, {build});
    if (rest.allowance != Allowance::none) return {};
    // Another build may round in another way, and sums by atomics do so in each run.
    if (trials_.traits.has_floats && (variant.repeat == 0 || trials_.traits.has_atomics))
      rest = open_.without_rounding(std::move(rest.differences), ours, theirs, {build});
    // Rounding that could not be tried throws only a few values far off.
    constexpr std::size_t few = 20;
    rest.differences =
        filtered(std::move(rest.differences), [&](std::size_t argument, std::size_t offset) {
          return !trials_.reading_of(argument).part_at(offset).is_opaque;
        });
    std::erase_if(rest.differences, [&](const auto& entry) {
      const auto& reading = trials_.reading_of(entry.first);
      return rest.allowance == Allowance::rounding &&
             few * entry.second.size() < count_of_stores(ours.memories.at(entry.first), reading);
    });
    if (!rest.differences.empty())
      return Sign{.contrast = trials_.contrast(rest.differences, ours, theirs)};
  }
  return Shown::no;
}

Experiments::Finding Experiments::buffer_fill(const Build& build, bool of_write_only) {
  for (const auto& argument : trials_.launch.arguments) {
    const bool is_write_only = argument.access == TestArgument::Access::write_only;
    if (argument.kind != TestArgument::Kind::buffer || is_write_only != of_write_only ||
        (!is_write_only && argument.unwritten.empty()))
      continue;
    auto first = guarded(trials_, build);
    first.filled_argument = argument.index;
    first.buffer_fill = pattern_a;
    auto second = first;
    second.buffer_fill = pattern_b;
    // Programs do work on the padding of a buffer, and then ignore what comes of that.
    const auto counting =
        is_write_only ? Counting::all
        : argument.unwritten.front().end - argument.unwritten.front().start == argument.size()
            ? Counting::no_copies
            : Counting::only_if_all;
    auto finding = dependence(first, second, counting);
    if (finding.shown == Shown::no) continue;
    if (finding.shown == Shown::yes) finding.sign.memory = trials_.name_of(argument.index);
    return finding;
  }
  return Shown::no;
}

bool Experiments::counts(Counting counting, std::size_t argument, const Offsets& offsets,
                         const Output& first, const Output& second) {
  if (counting == Counting::all) return true;
  const auto& memory = second.memories.at(argument);
  const auto parts = trials_.reading_of(argument).all_parts();
  return std::any_of(parts.begin(), parts.end(), [&](const Reading& part) {
    const Offsets own(std::lower_bound(offsets.begin(), offsets.end(), part.start),
                      std::lower_bound(offsets.begin(), offsets.end(), part.end));
    if (own.empty()) return false;
    if (are_copies(own, part, *first.memories.at(argument).after, *memory.after)) {
      return counting == Counting::no_padding && !trials_.traits.casts_pointers &&
             !are_spare_parts(own, part);
    }
    return counting != Counting::only_if_all || own.size() >= count_of_stores(memory, part);
  });
}

bool Experiments::follows_pattern(const Variant& first, const Variant& second) {
  const auto site = [&](const Variant& one) { return site_out_of_bounds(trials_.of(one), false); };
  return site(first) != site(second) && site(first) == site(repeated(first)) &&
         site(second) == site(repeated(second));
}

Experiments::Finding Experiments::dependence(const Variant& first, const Variant& second,
                                             Counting counting) {
  const auto& ours = trials_.of(first);
  if (!ours.has_ended()) return {};
  const auto& theirs = trials_.of(second);
  if (!theirs.has_ended()) {
    const bool is_due_to_it = theirs.has_died() && counting != Counting::only_if_all &&
                              !theirs.seen.is(Failure::Kind::hang);
    return is_due_to_it ? Finding(Sign()) : Shown::not_run;
  }
  // An index that follows the pattern may leave its memory, and change no result.
  if (counting == Counting::no_padding && follows_pattern(first, second)) return Sign();
  auto moved = trials_.differences(ours, theirs);
  // What changes from run to run shows nothing.
  for (const auto& variant : {first, second}) {
    for (auto again = repeated(variant); !moved.empty() && again.repeat <= 2; ++again.repeat) {
      if (!trials_.of(again).has_ended()) return {};
      moved =
          without(std::move(moved), trials_.differences(trials_.of(variant), trials_.of(again)));
    }
  }
  if (moved.empty()) return Shown::no;
  auto rest = open_.without_atomics(std::move(moved), ours, theirs, {first.build}).differences;
  std::erase_if(rest, [&](const auto& entry) {
    if (counts(counting, entry.first, entry.second, ours, theirs)) return false;
    // Every run has the same bytes in its buffers, but not in its variables.
    if (counting == Counting::no_padding) open_.open({entry});
    return true;
  });
  if (rest.empty()) return Shown::no;
  return Sign{.contrast = trials_.contrast(rest, ours, theirs)};
}

}  // namespace clprobe::experiment

#include "experiment/open_values.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "experiment/variants.hpp"

namespace clprobe::experiment {
namespace {

// Real errors add up, and so may be this many times what a nudge does.
constexpr double margin = 8;

bool is_in_span(const Differences& values, std::size_t argument, std::size_t offset,
                std::size_t beyond = 0) {
  const auto found = values.find(argument);
  return found != values.end() && offset + beyond >= found->second.front() &&
         offset <= found->second.back() + beyond;
}

// Whether they hold the same values in another order, apart from rounding.
bool are_permutations(const Output::Memory& ours, const Output::Memory& theirs,
                      const Reading& reading, const Offsets& offsets) {
  const auto sorted = [&](const Output::Memory& memory) {
    std::vector<std::pair<double, bool>> values;
    for (const auto offset : offsets) {
      const auto value = reading.number_at(*memory.after, offset);
      values.emplace_back(std::isnan(value) ? HUGE_VAL : value,
                          reading.scalar_at(offset).type.kind == ElementType::Kind::floating);
    }
    std::sort(values.begin(), values.end());
    return values;
  };
  const auto first = sorted(ours);
  const auto second = sorted(theirs);
  const auto usual = usual_size(ours, reading);
  return std::equal(first.begin(), first.end(), second.begin(), [&](const auto& a, const auto& b) {
    return a.first == b.first ||
           (a.second && std::abs(a.first - b.first) <= 0x1p-8 * std::max(std::abs(a.first), usual));
  });
}

// One argument in two runs.
struct Pair {
  const Reading& reading;
  std::string_view first;
  std::string_view second;

  Pair(Trials& trials, std::size_t argument, const Output& a, const Output& b)
      : reading(trials.reading_of(argument)),
        first(*a.memories.at(argument).after),
        second(*b.memories.at(argument).after) {}

  double size_at(std::size_t offset) const {
    return std::max(std::abs(reading.number_at(first, offset)),
                    std::abs(reading.number_at(second, offset)));
  }
  // Infinite if only one is a number.
  double gap_at(std::size_t offset) const {
    const auto a = reading.number_at(first, offset);
    const auto b = reading.number_at(second, offset);
    if (reading.bits_at(first, offset) == reading.bits_at(second, offset) ||
        (std::isnan(a) && std::isnan(b)))
      return 0;
    return std::isfinite(a - b) ? std::abs(a - b) : HUGE_VAL;
  }
};

double largest_in(const Pair& pair) {
  double largest = 0;
  pair.reading.for_each(pair.first.size(), [&](std::size_t offset, const ElementType& /*type*/) {
    if (const auto size = pair.size_at(offset); std::isfinite(size))
      largest = std::max(largest, size);
  });
  return largest;
}

// Of its floats.
double median_movement(const Pair& nudged) {
  std::vector<double> all;
  nudged.reading.for_each(nudged.first.size(), [&](std::size_t offset, const ElementType& type) {
    if (type.kind == ElementType::Kind::floating) all.push_back(nudged.gap_at(offset));
  });
  if (all.empty()) return 0;
  const auto middle = all.begin() + static_cast<std::ptrdiff_t>(all.size() / 2);
  std::nth_element(all.begin(), middle, all.end());
  return std::isfinite(*middle) ? *middle : 0;
}

// `largest` is that of the nudged values.
bool is_moved(const Pair& nudged, const Pair& differing, std::size_t offset, double largest,
              bool has_floats) {
  const auto movement = nudged.gap_at(offset);
  if (movement == 0) return false;
  const auto gap = differing.gap_at(offset);
  if (!has_floats || movement * margin >= gap) return true;
  // An integer that moves by much may be anything, and a float anything near its neighbours.
  if (nudged.reading.scalar_at(offset).type.kind != ElementType::Kind::floating)
    return movement > margin;
  return movement * margin > nudged.size_at(offset) && (std::isinf(gap) || gap <= 0x1p12 * largest);
}

// Of a float that does not fit: the end of an integer's range, or 0 against a wrapped number.
bool looks_converted(const Pair& pair, std::size_t offset) {
  const auto& type = pair.reading.scalar_at(offset).type;
  if (type.kind == ElementType::Kind::floating) return false;
  const auto top = std::uint64_t{1} << (8 * type.size - 1);
  const bool is_signed = type.kind == ElementType::Kind::signed_integer;
  const auto is_end = [&](std::uint64_t own, std::uint64_t other) {
    return own == top || own == (is_signed ? top - 1 : top + (top - 1)) ||
           (!is_signed && own == 0 && other >= top);
  };
  const auto a = pair.reading.bits_at(pair.first, offset);
  const auto b = pair.reading.bits_at(pair.second, offset);
  return is_end(a, b) || is_end(b, a);
}

}  // namespace

void OpenValues::note_opened(const Differences& before, const Differences& after) {
  for (const auto& [argument, offsets] : before) {
    if (!after.contains(argument) || after.at(argument).size() < offsets.size())
      arguments_.insert(argument);
  }
}

// Those that follow the order of work-items, and also change without the atomics.
std::optional<Differences> OpenValues::moved_by_atomics(const Build& build) {
  auto moved = moved_by_order(trials_, build);
  if (!moved || moved->empty() || trials_.traits.exchanges) return moved;
  Differences dependent;
  for (auto variant : {guarded(trials_, build), in_other_orders(trials_, build).front()}) {
    const auto& usual = trials_.of(variant);
    variant.rewriting.drops_atomics = true;
    const auto& dropped = trials_.of(variant);
    if (!usual.has_ended() || !dropped.has_ended()) return moved;
    add(dependent, trials_.differences(usual, dropped));
  }
  return filtered(std::move(*moved), [&](std::size_t argument, std::size_t offset) {
    constexpr std::size_t near = 16;
    return is_in_span(dependent, argument, offset,
                      near * trials_.reading_of(argument).part_at(offset).size);
  });
}

bool OpenValues::is_only_permuted(const Build& build, std::size_t argument) {
  const auto& usual = trials_.of(guarded(trials_, build));
  const auto orders = in_other_orders(trials_, build);
  // A few values may be each other's permutation by chance, and exchanges may pair them anew.
  constexpr std::size_t few = 4;
  return !trials_.traits.exchanges &&
         std::all_of(orders.begin(), orders.end(), [&](const Variant& variant) {
           const auto& other = trials_.of(variant);
           if (!other.has_ended()) return false;
           const auto offsets = trials_.differences(usual, other)[argument];
           return offsets.size() > few &&
                  are_permutations(usual.memories.at(argument), other.memories.at(argument),
                                   trials_.reading_of(argument), offsets);
         });
}

OpenValues::Rest OpenValues::without_atomics(Differences differences, const Output& ours,
                                             const Output& theirs,
                                             const std::vector<Build>& builds) {
  differences = without(std::move(differences), padding_);
  if (!trials_.traits.uses_atomic_results && !trials_.program.is_native()) return {differences};
  auto rest = differences;
  std::erase_if(rest, [&](const auto& entry) {
    return are_permutations(ours.memories.at(entry.first), theirs.memories.at(entry.first),
                            trials_.reading_of(entry.first), entry.second);
  });
  bool was_tried = false;
  std::vector<Differences> open;
  std::set<std::size_t> only_permuted;
  for (const auto& build : builds) {
    if (rest.empty() || build.device == trials_.replayer.oclgrind()) continue;
    auto moved = moved_by_atomics(build);
    if (!moved) continue;
    was_tried = true;
    for (const auto& [argument, offsets] : *moved) {
      if (is_only_permuted(build, argument)) only_permuted.insert(argument);
    }
    open.push_back(std::move(*moved));
  }
  for (auto& [argument, offsets] : rest) {
    // Between two that have moved, one may have stayed by chance.
    const auto is_open = [&, index = argument](std::size_t offset) {
      return std::any_of(open.begin(), open.end(), [&](const Differences& moved) {
        return is_in_span(moved, index, offset);
      });
    };
    auto inside = offsets;
    std::erase_if(inside, std::not_fn(is_open));
    // A list whose order alone is free must still hold the same values.
    if (!only_permuted.contains(argument) ||
        are_permutations(ours.memories.at(argument), theirs.memories.at(argument),
                         trials_.reading_of(argument), inside))
      std::erase_if(offsets, is_open);
  }
  std::erase_if(rest, [](const auto& entry) { return entry.second.empty(); });
  note_opened(differences, rest);
  return {rest, was_tried || rest.empty() ? Allowance::none : Allowance::atomics};
}

OpenValues::Rest OpenValues::without_rounding(Differences differences, const Output& ours,
                                              const Output& theirs,
                                              const std::vector<Build>& builds) {
  const auto& traits = trials_.traits;
  if (differences.empty()) return {};
  auto rest = differences;
  std::map<std::size_t, double> furthest;
  bool was_tried = false;
  for (const auto& build : builds) {
    if (rest.empty() && traits.has_floats) break;
    const double step = traits.has_only_doubles ? 0x1p-46 : 0x1p-20;
    const Variant up{build, {.nudge = step}};
    const Variant down{build, {.nudge = -step}};
    trials_.prepare({up, down, repeated(up)});
    if (!trials_.of(up).has_ended() || !trials_.of(down).has_ended() ||
        !trials_.of(repeated(up)).has_ended())
      continue;
    was_tried = true;
    // Without floats a nudge does the same in every build. What moves in only one is its garbage.
    if (!traits.has_floats && trials_.differences(trials_.of(up), trials_.of(down)).empty())
      return {differences};
    const auto unsteady = trials_.differences(trials_.of(up), trials_.of(repeated(up)));
    for (auto& [argument, offsets] : rest) {
      const Pair nudged(trials_, argument, trials_.of(up), trials_.of(down));
      const Pair differing(trials_, argument, ours, theirs);
      const auto largest = largest_in(nudged);
      // Among values that are all noise, one may stay by chance.
      const auto noise = unsteady.contains(argument) ? 0 : 2 * median_movement(nudged);
      std::erase_if(offsets, [&, index = argument](std::size_t offset) {
        const bool is_noise = noise > 0 && differing.gap_at(offset) <= noise;
        if (includes(unsteady, index, offset) ||
            !(is_noise || is_moved(nudged, differing, offset, largest, traits.has_floats)))
          return false;
        furthest[index] = std::max(furthest[index], nudged.gap_at(offset));
        return true;
      });
    }
    std::erase_if(rest, [](const auto& entry) { return entry.second.empty(); });
  }
  // Where most have moved, a few that differ no more than those may have stayed by chance.
  bool is_converted = traits.has_floats;
  rest = filtered(rest, [&](std::size_t argument, std::size_t offset) {
    const Pair differing(trials_, argument, ours, theirs);
    if (4 * rest.at(argument).size() <= differences.at(argument).size() &&
        differing.gap_at(offset) <= furthest[argument] * margin)
      return false;
    is_converted = is_converted && looks_converted(differing, offset);
    return true;
  });
  note_opened(differences, rest);
  if (rest.empty()) return {};
  if (traits.has_floats && !was_tried) return {rest, Allowance::rounding};
  return {rest, is_converted ? Allowance::conversion : Allowance::none};
}

// A device may lack denormals or doubles. A value is open if one that has them, when it does
// without, changes over to either side's.
Differences OpenValues::without_lacks(Differences differences, const Output& ours,
                                      const Output& theirs, const std::vector<Build>& builds) {
  const auto& replayer = trials_.replayer;
  Rewriting lacking{.has_float_literals = text::contains(trials_.program.original().all_options(),
                                                         "-cl-single-precision-constant")};
  for (const auto& build : builds) {
    const Claims claims(replayer.devices()[build.device].target.open.device.info);
    lacking.flushes |= !claims.lists("CL_DEVICE_SINGLE_FP_CONFIG", "CL_FP_DENORM");
    lacking.has_float_literals |= !claims.has_fp64();
  }
  if (!trials_.traits.has_floats || lacking == Rewriting()) return differences;
  auto rest = differences;
  for (std::size_t device = 0; device < replayer.devices().size() && !rest.empty(); ++device) {
    const Build build{device};
    // Another GPU gets only what has passed the checks, and Oclgrind only what is small enough.
    if (!trials_.has_run({build}) || !trials_.of({build}).is_sound()) continue;
    const auto& lesser = trials_.of({build, lacking});
    if (!lesser.is_sound()) continue;
    const auto moved = trials_.differences(trials_.of({build}), lesser);
    const auto from_ours = trials_.differences(lesser, ours);
    const auto from_theirs = trials_.differences(lesser, theirs);
    rest = filtered(std::move(rest), [&](std::size_t argument, std::size_t offset) {
      return !includes(moved, argument, offset) ||
             (includes(from_ours, argument, offset) && includes(from_theirs, argument, offset));
    });
  }
  note_opened(differences, rest);
  return rest;
}

OpenValues::Rest OpenValues::unexplained(const Output& ours, const Output& theirs,
                                         const std::vector<Build>& builds) {
  auto [differences, allowance] =
      without_atomics(trials_.differences(ours, theirs), ours, theirs, builds);
  auto rest = without_rounding(std::move(differences), ours, theirs, builds);
  rest.differences = without_lacks(std::move(rest.differences), ours, theirs, builds);
  if (rest.differences.empty()) return {};
  if (allowance != Allowance::none) rest.allowance = allowance;
  const auto is_typed = [&](std::size_t argument, std::size_t offset) {
    return !trials_.reading_of(argument).part_at(offset).is_opaque;
  };
  if (filtered(rest.differences, is_typed).empty()) rest.allowance = Allowance::padding;
  return rest;
}

}  // namespace clprobe::experiment

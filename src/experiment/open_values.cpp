#include "experiment/open_values.hpp"

#include <algorithm>
#include <cmath>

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

std::vector<std::uint64_t> sorted_values(const Output::Memory& memory, const Reading& reading,
                                         const Offsets& offsets) {
  std::vector<std::uint64_t> values;
  for (const auto offset : offsets) values.push_back(reading.bits_at(*memory.after, offset));
  std::sort(values.begin(), values.end());
  return values;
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

bool is_moved(const Pair& nudged, const Pair& differing, std::size_t offset, bool has_floats) {
  const auto movement = nudged.gap_at(offset);
  if (movement == 0) return false;
  // What moves by much may be anything.
  const bool is_float = nudged.reading.scalar_at(offset).type.kind == ElementType::Kind::floating;
  return !has_floats || movement * margin >= differing.gap_at(offset) ||
         movement * margin > (is_float ? nudged.size_at(offset) : margin * margin);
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

// Those that follow the order of work-items, and also what the atomics return.
std::optional<Differences> OpenValues::moved_by_atomics(const Build& build) {
  auto moved = moved_by_order(trials_, build);
  if (!moved || moved->empty() || trials_.traits.exchanges) return moved;
  Differences dependent;
  for (auto variant : {guarded(trials_, build), in_other_orders(trials_, build).front()}) {
    const auto& usual = trials_.of(variant);
    variant.rewriting.drops_atomic_results = true;
    const auto& dropped = trials_.of(variant);
    if (!usual.has_ended() || !dropped.has_ended()) return moved;
    add(dependent, trials_.differences(usual, dropped));
  }
  return filtered(std::move(*moved), [&](std::size_t argument, std::size_t offset) {
    constexpr std::size_t near = 16;
    return is_in_span(dependent, argument, offset, near * trials_.reading_of(argument).size);
  });
}

OpenValues::Rest OpenValues::without_atomics(Differences differences, const Output& ours,
                                             const Output& theirs,
                                             const std::vector<Build>& builds) {
  differences = without(std::move(differences), padding_);
  if (!trials_.traits.uses_atomic_results && !trials_.program.is_binary()) return {differences};
  auto rest = differences;
  std::erase_if(rest, [&](const auto& entry) {
    const auto& reading = trials_.reading_of(entry.first);
    return sorted_values(ours.memories.at(entry.first), reading, entry.second) ==
           sorted_values(theirs.memories.at(entry.first), reading, entry.second);
  });
  bool was_tried = false;
  for (const auto& build : builds) {
    if (rest.empty() || build.device == trials_.replayer.oclgrind()) continue;
    const auto moved = moved_by_atomics(build);
    if (!moved) continue;
    was_tried = true;
    // Between two that have moved, one may have stayed by chance.
    rest = filtered(std::move(rest), [&](std::size_t argument, std::size_t offset) {
      return !is_in_span(*moved, argument, offset);
    });
  }
  note_opened(differences, rest);
  return {rest, was_tried || rest.empty() ? Allowance::none : Allowance::atomics};
}

OpenValues::Rest OpenValues::without_rounding(Differences differences, const Output& ours,
                                              const Output& theirs,
                                              const std::vector<Build>& builds) {
  const auto& traits = trials_.traits;
  auto rest = differences;
  std::map<std::size_t, double> furthest;
  bool was_tried = false;
  for (const auto& build : builds) {
    if (rest.empty()) break;
    const double step = traits.has_only_doubles ? 0x1p-46 : 0x1p-20;
    const Variant up{build, {.nudge = step}};
    const Variant down{build, {.nudge = -step}};
    trials_.prepare({up, down, repeated(up)});
    if (!trials_.of(up).has_ended() || !trials_.of(down).has_ended() ||
        !trials_.of(repeated(up)).has_ended())
      continue;
    was_tried = true;
    const auto unsteady = trials_.differences(trials_.of(up), trials_.of(repeated(up)));
    for (auto& [argument, offsets] : rest) {
      const Pair nudged(trials_, argument, trials_.of(up), trials_.of(down));
      const Pair differing(trials_, argument, ours, theirs);
      std::erase_if(offsets, [&, index = argument](std::size_t offset) {
        if (includes(unsteady, index, offset) ||
            !is_moved(nudged, differing, offset, traits.has_floats))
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

OpenValues::Rest OpenValues::unexplained(const Output& ours, const Output& theirs,
                                         const std::vector<Build>& builds) {
  auto [differences, allowance] =
      without_atomics(trials_.differences(ours, theirs), ours, theirs, builds);
  auto rest = without_rounding(std::move(differences), ours, theirs, builds);
  if (rest.differences.empty()) return {};
  if (allowance != Allowance::none) rest.allowance = allowance;
  if (std::all_of(rest.differences.begin(), rest.differences.end(),
                  [&](const auto& entry) { return trials_.reading_of(entry.first).is_opaque; }))
    rest.allowance = Allowance::padding;
  return rest;
}

}  // namespace clprobe::experiment

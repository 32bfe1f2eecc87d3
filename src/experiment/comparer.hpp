#pragma once

#include "experiment/evidence.hpp"
#include "experiment/reading.hpp"

namespace clprobe::experiment {

// By argument, the offsets of the scalars that differ, in order. No list is empty.
using Offsets = std::vector<std::size_t>;
using Differences = std::map<std::size_t, Offsets>;

// Whether they differ in any byte that either run has changed.
bool stores_differ(const Output::Memory& ours, const Output::Memory& theirs);

// Those that differ by more than the error of a well-behaved computation.
Offsets differences_in(const Output::Memory& ours, const Output::Memory& theirs,
                       const Reading& reading);

// The median size of the floats that a run has stored. A sum that cancels is as inexact as its
// neighbours.
double usual_size(const Output::Memory& memory, const Reading& reading);

// Keeps those for which `is_kept(argument, offset)` holds.
Differences filtered(Differences differences, const auto& is_kept) {
  for (auto& entry : differences)
    std::erase_if(entry.second, [&](std::size_t offset) { return !is_kept(entry.first, offset); });
  std::erase_if(differences, [](const auto& entry) { return entry.second.empty(); });
  return differences;
}

bool includes(const Differences& differences, std::size_t argument, std::size_t offset);
Differences without(Differences differences, const Differences& others);
void add(Differences& differences, const Differences& others);

}  // namespace clprobe::experiment

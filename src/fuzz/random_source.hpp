#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <vector>

#include "fuzz/policy.hpp"

namespace clprobe::fuzz {

// The same numbers on every system: the standard fixes its engines, but not its distributions.
// C++ leaves the order of a call's arguments open, so no two of them may draw one.
class RandomSource {
 public:
  RandomSource(std::uint64_t seed, std::uint64_t index) {
    std::seed_seq both{seed, seed >> 32U, index, index >> 32U};
    engine_.seed(both);
  }

  std::uint64_t bits() { return engine_(); }
  std::size_t below(std::size_t limit) { return bits() % limit; }
  bool percent(Percent chance) { return below(100) < chance; }
  std::size_t between(Between range) {
    return range.least + (range.most > range.least ? below(range.most - range.least + 1) : 0);
  }
  // The position of one of the shares of `total`, or their number for the rest of it.
  std::size_t share(std::size_t total, std::initializer_list<std::size_t> shares) {
    auto drawn = below(total);
    std::size_t position = 0;
    for (const auto size : shares) {
      if (drawn < size) break;
      drawn -= size;
      ++position;
    }
    return position;
  }
  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  template <class T>
  T one_of(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace clprobe::fuzz

#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <vector>

namespace clprobe::fuzz {

// The same throws on every system: the standard fixes its engines, but not its distributions.
// C++ leaves the order of a call's arguments open, so no two of them may throw dice.
class Dice {
 public:
  Dice(std::uint64_t seed, std::uint64_t index) {
    std::seed_seq both{seed, seed >> 32U, index, index >> 32U};
    engine_.seed(both);
  }

  std::uint64_t bits() { return engine_(); }
  std::size_t below(std::size_t limit) { return bits() % limit; }
  bool percent(std::size_t chance) { return below(100) < chance; }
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

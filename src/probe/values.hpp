#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

// Inputs and expected values. A reproducer writes those that rise in equal steps as a loop, so
// prefer ramp() and scattered() for long arrays.
namespace clprobe {

// f(0), f(1) and so on.
template <class T, class F>
std::vector<T> tabulate(std::size_t count, F f) {
  std::vector<T> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<T>(f(i));
  return values;
}

// Integers wrap around.
template <class T>
std::vector<T> ramp(std::size_t count, std::type_identity_t<T> first = 0,
                    std::type_identity_t<T> step = 1) {
  using Wide = std::conditional_t<std::integral<T>, std::uint64_t, T>;
  return tabulate<T>(count, [&](std::size_t i) {
    return static_cast<Wide>(first) + static_cast<Wide>(i) * static_cast<Wide>(step);
  });
}

// Distinct values, as far as the type allows, that use all of its bits.
template <std::integral T>
std::vector<T> scattered(std::size_t count, std::uint64_t seed = 1) {
  constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
  return ramp<T>(count, static_cast<T>(seed * 0xD1342543DE82EF95), static_cast<T>(golden_ratio));
}

// The same numbers on every machine, which the distributions of <random> do not promise.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits() {
    // Two steps of Knuth's 64-bit congruential generator, whose high halves are the good ones.
    const auto high_half = [&] {
      return (state_ = state_ * 6364136223846793005 + 1442695040888963407) >> 32U;
    };
    const auto first = high_half();
    return first << 32U | high_half();
  }
  std::uint64_t below(std::uint64_t limit) { return bits() % limit; }
  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(bits() >> 11U) * 0x1p-53;
  }

 private:
  std::uint64_t state_;
};

}  // namespace clprobe

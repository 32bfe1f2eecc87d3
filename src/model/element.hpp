#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Arrays of numbers, held as bytes so that one comparison serves every type.
namespace clprobe {

// Fills every output before the driver gets it. As a number of any type it is far from zero.
inline constexpr unsigned char poison_byte = 0xCD;
// Poisoned elements after the end of a buffer, which show a stray store.
inline constexpr std::size_t guard_elements = 8;

struct ElementType {
  enum class Kind : std::uint8_t { signed_integer, unsigned_integer, floating, other };

  std::string name;  // in C
  Kind kind = Kind::other;
  std::size_t size = 0;
};

// For each element, the least and the greatest value allowed. -0 counts as below +0, and a NaN
// stands for every NaN.
struct Bounds {
  std::string low;
  std::string high;
};

std::uint64_t element_bits(std::string_view bytes, const ElementType& type, std::size_t index);
std::int64_t signed_value(std::uint64_t bits, const ElementType& type);
double floating_value(std::uint64_t bits, const ElementType& type);
bool is_poison(std::uint64_t bits, const ElementType& type);

// Whether the element at `index` lies within any of the bounds.
bool is_allowed(std::string_view bytes, const std::vector<Bounds>& allowed, const ElementType& type,
                std::size_t index);

std::string describe_element(std::uint64_t bits, const ElementType& type);
// As in "3", "1 to 5" or "0 or 1e-40".
std::string describe_allowed(const std::vector<Bounds>& allowed, const ElementType& type,
                             std::size_t index);

}  // namespace clprobe

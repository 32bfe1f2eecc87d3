#pragma once

#include <concepts>
#include <cstddef>
#include <string>
#include <vector>

#include "opencl/variables.hpp"

// The words in which a probe describes a launch.
namespace clprobe {

// One to three sizes, or none.
struct Extent {
  std::vector<std::size_t> sizes;

  Extent() = default;
  template <std::integral... T>
  Extent(T... each) : sizes{static_cast<std::size_t>(each)...} {}
  Extent(std::vector<std::size_t> each) : sizes(std::move(each)) {}

  std::size_t items() const;
  // "4x9x10".
  std::string text() const;
};

struct Range {
  Extent global;
  Extent local;  // none leaves the choice to the driver
  Extent offset;

  // "4x9 in groups of 2x3".
  std::string text() const;
};

// Device memory whose elements are followed by guard words, which Fixture::read() checks.
template <class T>
struct Buffer : Memory {
  std::size_t count = 0;
};

// Local memory, as a kernel argument.
struct Local {
  std::size_t bytes;
};

// The start of some shared virtual memory, as a kernel argument.
struct SharedPointer {
  Span memory;
};

// A kernel argument: a number, an object, one of the two above, or host memory to be passed by
// value, as a vector or a struct is.
struct Argument {
  template <class T>
  requires std::is_arithmetic_v<T> || std::same_as<T, Half> Argument(T number)
      : number_type(element_type<T>()), number_bytes(bytes_of(std::vector<T>{number})) {}
  Argument(Span object_or_value) : value(std::move(object_or_value)) {}
  template <std::derived_from<Span> T>
  Argument(const T& object_or_value) : value(object_or_value) {}
  Argument(Local local) : local_bytes(local.bytes) {}
  Argument(SharedPointer pointer) : value(std::move(pointer.memory)), is_pointer(true) {}

  ElementType number_type;
  std::string number_bytes;
  Span value;
  std::size_t local_bytes = 0;
  bool is_pointer = false;
};

}  // namespace clprobe

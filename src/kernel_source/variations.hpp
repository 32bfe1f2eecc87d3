#pragma once

#include <cstdint>
#include <string>

#include "kernel_source/outline.hpp"

// Other sources for a kernel, each of which changes one thing.
namespace clprobe::kernel_source {

struct Order {
  enum class Items : std::uint8_t { as_given, reversed, scattered };

  Items items = Items::as_given;
  bool reverses_groups = false;
  bool staggers = false;  // the warps of a GPU, which would else keep nearly in step

  bool is_as_given() const { return items == Items::as_given && !reverses_groups; }
  auto operator<=>(const Order&) const = default;  // NOLINT(modernize-use-nullptr)
};
// All groups must have one size.
std::string in_order(std::string_view source, const Order& order);

// Each atomic that counts or combines does nothing, and gives 0.
std::string without_atomics(std::string_view source, const Outline& outline);

// As a compiler without doubles reads it: 0.1 is 0.1f. Oclgrind ignores the option for that.
std::string with_float_literals(std::string_view source);

// It moves each value that the specification leaves open: by about `step` times its size where it
// may be rounded, and by much where it may be anything. A negative step also flushes denormals,
// and forbids contraction. `view` is as Branches::live() gives it.
std::string nudged(std::string_view source, std::string_view view, const Outline& outline,
                   double step);

}  // namespace clprobe::kernel_source

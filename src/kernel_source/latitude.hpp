#pragma once

#include <string>

#include "kernel_source/outline.hpp"

namespace clprobe::kernel_source {

// The ways in which two right drivers may differ on a kernel.
struct Latitude {
  bool rounds = false;         // it has floating point
  bool is_relaxed = false;     // and its options or functions allow more than a few ULP
  bool has_any_order = false;  // what it stores depends on the order of its atomics
  std::string anything;        // why any difference at all may be right. Mostly ""
};

Latitude latitude_of(const Outline& outline, std::string_view kernel, std::string_view options,
                     bool has_group_size);

// The source with each floating-point literal, and the result of each function that may round,
// multiplied by `factor`.
std::string nudged(std::string_view source, double factor);

}  // namespace clprobe::kernel_source

#pragma once

#include <map>
#include <optional>
#include <vector>

#include "kernel_source/latitude.hpp"
#include "launch/test_file.hpp"

namespace clprobe::replay {

// One argument's memory before a launch, and after two runs of it.
struct Versions {
  std::string_view before;
  std::string_view ours;
  std::string_view theirs;
};

// How its bytes are to be read.
struct Reading {
  std::optional<launch::DataType> type;  // none for a struct
  bool is_quantised = false;             // an image of fractions, rounded to integers
  kernel_source::Latitude latitude;

  launch::DataType type_or_words(std::size_t size) const;
  // Of a value's size: the error that rounding may have piled up.
  double tolerance() const;
};

// The scalars that differ by more than rounding or the order of atomics explains.
struct Mismatches {
  std::size_t count = 0;
  std::vector<std::size_t> first;  // up to a few thousand
};

Mismatches mismatches_in(const Versions& versions, const Reading& reading);

// Whether a run with nudged numbers has moved the scalar enough to explain its mismatch.
bool is_moved(std::string_view base, std::string_view nudged, const Versions& versions,
              const ElementType& type, std::size_t scalar);

// With each floating-point value multiplied by a factor near this one, or near its inverse.
std::string nudged_values(std::string bytes, const ElementType& type, double factor);

}  // namespace clprobe::replay

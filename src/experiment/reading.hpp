#pragma once

#include <algorithm>
#include <span>

#include "experiment/output.hpp"
#include "experiment/program.hpp"
#include "kernel_source/traits.hpp"

namespace clprobe::experiment {

// How the bytes of an argument are to be read: as an array of elements, each a list of scalars.
struct Reading {
  struct Scalar {
    std::size_t offset = 0;
    ElementType type;
    std::string path;  // of a struct's member
  };

  std::size_t size = 1;
  std::vector<Scalar> scalars;             // the rest is padding
  std::optional<launch::DataType> vector;  // if an element is a scalar or a vector
  bool is_quantised = false;               // an image of fractions, rounded to integers
  bool is_opaque = false;                  // of an unknown type, which may have padding
  bool may_hide_floats = false;            // in what is read as integers
  std::size_t padded_lane_size = 0;        // if it may hold vectors of three
  bool is_relaxed = false;                 // the options allow large errors
  bool is_finite = false;                  // and anything for an infinity or a NaN

  // Memory that pointers of several types enter has a part for each, up to the next pointer.
  std::vector<Reading> parts;  // in order
  std::size_t start = 0;       // of a part, in the memory
  std::size_t end = SIZE_MAX;
  std::size_t argument = 0;  // that points into a part
  std::size_t origin = 0;    // where it does

  // Without parts, both give this reading itself.
  std::span<const Reading> all_parts() const {
    return parts.empty() ? std::span(this, 1) : std::span(parts);
  }
  const Reading& part_at(std::size_t offset) const;
  const Scalar& scalar_at(std::size_t offset) const;
  std::uint64_t bits_at(std::string_view bytes, std::size_t offset) const;
  double number_at(std::string_view bytes, std::size_t offset) const;
  // Of a value's size: the error that rounding may have piled up.
  double tolerance_for(const ElementType& type) const;

  // Calls `visit` with the offset and the type of each scalar in so many bytes.
  void for_each(std::size_t bytes, const auto& visit) const {
    for (const auto& part : all_parts()) {
      const auto last = std::min(bytes, part.end);
      for (auto element = part.start; element < last; element += part.size) {
        for (const auto& scalar : part.scalars) {
          if (element + scalar.offset + scalar.type.size <= last)
            visit(element + scalar.offset, scalar.type);
        }
      }
    }
  }
};

// What the kernel's signature says of an argument.
struct Declared {
  std::string name;
  std::string type;  // if it is a scalar or a vector, or points to one
  std::optional<kernel_source::TypeLayout> layout;
  bool is_void = false;
};

// `sample` is from any plain run.
Reading reading_for(const launch::TestArgument& argument, const Declared& declared,
                    const Program& program, const kernel_source::Traits& traits,
                    const Output::Memory& sample);

// Whether a program is likely to compute such a number, as an integer read as a float is not.
bool is_likely_float(double value);

// With each floating-point value moved by up to `step` times its size.
std::string nudged_values(std::string bytes, const Reading& reading, double step);

}  // namespace clprobe::experiment

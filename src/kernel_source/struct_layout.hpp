#pragma once

#include <optional>
#include <string>

#include "kernel_source/outline.hpp"

namespace clprobe::kernel_source {

struct TypeLayout {
  struct Scalar {
    std::size_t offset = 0;
    std::string_view type;  // as in "float"
    std::string path;       // as in ".position.s2"
  };

  std::size_t size = 0;
  std::size_t alignment = 1;
  std::vector<Scalar> scalars;  // the rest is padding
};

// By the rules of OpenCL C. None for a type that is not plain enough, such as a union.
std::optional<TypeLayout> layout_of(const Outline& outline, std::string_view type);

}  // namespace clprobe::kernel_source

#pragma once

#include <string>
#include <utility>
#include <vector>

#include "kernel_source/outline.hpp"
#include "kernel_source/rewriter.hpp"

namespace clprobe::target {

// Each use of a feature that only adds types to built-in functions: 64-bit atomics, and read_write
// images. `certain` has the tokens of the source that every device compiles. A use is left out
// unless those alone show its type.
std::vector<std::pair<std::string, kernel_source::Token>> overloads_needed(
    std::string_view source, const kernel_source::Code& certain,
    const kernel_source::Outline& outline);

}  // namespace clprobe::target

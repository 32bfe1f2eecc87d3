#pragma once

#include <cstdint>

#include "fuzz/program.hpp"

namespace clprobe::fuzz {

// A kernel with its inputs, which is defined by construction. It depends on nothing but these two.
Program generate(std::uint64_t seed, std::uint64_t index);

}  // namespace clprobe::fuzz

#pragma once

#include <vector>

#include "numeric/batch.hpp"

namespace clprobe::numeric {

inline constexpr std::size_t usual_random_integers = 48;

// Edge values first, and then random ones of all magnitudes.
std::vector<Tuple> integer_inputs(const std::vector<Shape>& operands, std::size_t random_count);

}  // namespace clprobe::numeric

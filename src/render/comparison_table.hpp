#pragma once

#include <string>

#include "model/comparison.hpp"
#include "render/style.hpp"

namespace clprobe {

std::string render_comparison_table(const Comparison& comparison, const Style& style);

}  // namespace clprobe

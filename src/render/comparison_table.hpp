#pragma once

#include <string>

#include "render/material.hpp"
#include "render/style.hpp"

namespace clprobe {

std::string render_comparison_table(const Comparison& comparison, const View& view,
                                    const Style& style);

}  // namespace clprobe

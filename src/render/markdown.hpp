#pragma once

#include <string>

#include "render/material.hpp"

namespace clprobe {

// Short enough for a GitHub issue or comment. What matters least is left out first.
std::string render_markdown(const Material& material);

}  // namespace clprobe

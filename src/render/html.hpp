#pragma once

#include <string>

#include "render/material.hpp"

namespace clprobe {

// One page that fetches nothing, and that shows everything without its script too.
std::string render_html(const Material& material);

}  // namespace clprobe

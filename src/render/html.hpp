#pragma once

#include <string>

#include "render/subject.hpp"

namespace clprobe {

// One page that fetches nothing, and that shows everything without its script too.
std::string render_html(const Subject& subject);

}  // namespace clprobe

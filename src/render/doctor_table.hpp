#pragma once

#include <string>

#include "model/report.hpp"
#include "render/style.hpp"

namespace clprobe {

// The set-up checks that passed, then those that did not, and last the verdict.
std::string render_doctor(const Report& report, const Style& style);

// The set-up findings above a note.
std::size_t count_setup_problems(const Report& report);

}  // namespace clprobe

#pragma once

#include "watch/surroundings.hpp"

namespace clprobe::watch {

// Which ICD loader the program has used, and whether that one is missing, lacks a function, or
// keeps the recorder from some of its calls or its drivers. Throws Interrupted.
void check_program_loader(Surroundings& found, const WatchedCommand& command);

}  // namespace clprobe::watch

#pragma once

#include "cli/command.hpp"

namespace clprobe {

// `run` with --target. Throws InputError.
ExitCode build_for_targets(const Arguments& arguments);

}  // namespace clprobe

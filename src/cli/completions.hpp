#pragma once

#include <string>

// Scripts that complete commands, options, their choices, file names and probe ids.
namespace clprobe {

std::string bash_completion();
std::string zsh_completion();
std::string fish_completion();

}  // namespace clprobe

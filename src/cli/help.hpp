#pragma once

#include <string>

#include "cli/command.hpp"

namespace clprobe {

std::string general_help();
std::string command_help(const Command& command);

}  // namespace clprobe

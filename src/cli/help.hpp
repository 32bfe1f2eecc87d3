#pragma once

#include <array>
#include <string>
#include <utility>

#include "cli/command.hpp"

namespace clprobe {

inline constexpr std::array<std::pair<ExitCode, const char*>, 5> exit_code_meanings{{
    {ExitCode::success, "A report was made, and no gate failed (oddities alone do not fail)"},
    {ExitCode::gate_failed, "A gate failed, or doctor found something above a note"},
    {ExitCode::bad_input, "Bad usage, a bad input file, or an output that cannot be written"},
    {ExitCode::no_device, "No device could run a kernel (the report is still written)"},
    {ExitCode::interrupted, "Interrupted (the partial report is still written)"},
}};

// "clprobe explain [OPTIONS] ID", "-o, --output FILE", and an option's help with its choices.
std::string usage_of(const Command& command);
std::string spelling_of(const Option& option);
std::string meaning_of(const Option& option);

std::string general_help();
std::string command_help(const Command& command);

}  // namespace clprobe

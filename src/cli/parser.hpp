#pragma once

#include <string>

#include "cli/command.hpp"

namespace clprobe {

struct Invocation {
  const Command* command = nullptr;  // none if `answer` is all that was asked for
  Arguments arguments;
  std::string answer;  // the help or the version
};

// `words` leaves out the program's name. Throws InputError.
Invocation parse_command_line(text::Strings words);

}  // namespace clprobe

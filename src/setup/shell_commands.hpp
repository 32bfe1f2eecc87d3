#pragma once

#include <string>
#include <string_view>

#include "os/inspection.hpp"

// Commands for a fix, ready to be pasted.
namespace clprobe {

// Escaped with backslashes, so that it still works once the home folder has become "~".
std::string shell_word(std::string_view word);
// Each has sudo if the file is not this user's to change.
std::string command_on(const std::string& path, const std::string& command);
std::string command_to_write(const std::string& line, const std::string& path);
// The same, under another name if the file exists already.
std::string command_to_register(const std::string& library, std::string icd);
std::string command_to_disable(const std::string& icd);
std::string command_to_unregister(const os::Registration& entry);
std::string command_to_unset(const std::string& variable);

}  // namespace clprobe

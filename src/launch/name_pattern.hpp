#pragma once

#include <string>
#include <string_view>

// POSIX extended regular expressions, for the names of platforms and devices.
namespace clprobe::launch {

// Returns the pattern, or throws Malformed.
std::string checked_pattern(std::string_view pattern);

// Whether any part of the name matches a checked pattern. That can take for ever, so only workers
// call it.
bool name_matches(const std::string& pattern, std::string_view name);

}  // namespace clprobe::launch

#pragma once

#include <string>
#include <string_view>

namespace clprobe {

// What a driver's output or build log means and what to do about it, or "" if it is not known.
std::string explain_message(std::string_view log);

}  // namespace clprobe

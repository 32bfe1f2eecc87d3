#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "text/strings.hpp"

// Makes text from drivers and files safe to store and to show.
namespace clprobe::text {

// Replaces what is not valid UTF-8 with U+FFFD.
std::string valid_utf8(std::string_view text);

// One line of valid UTF-8 that cannot steer a terminal: control and direction characters are
// spelled out, as in "\x1b" and "\n".
std::string printable(std::string_view text);

inline constexpr std::string_view cut_mark = " [...] ";
// At most about `limit` bytes: the start and the end, around that mark.
std::string shortened(std::string_view text, std::size_t limit);

// In characters, which is in columns for all but East Asian text.
std::size_t width(std::string_view text);
std::string padded(std::string_view text, std::size_t columns);

// Breaks at spaces. A word longer than a line stays whole, so that it can be copied.
Strings wrapped(std::string_view text, std::size_t columns);

}  // namespace clprobe::text

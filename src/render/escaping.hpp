#pragma once

#include <string>
#include <string_view>

#include "text/strings.hpp"

// Each of these takes any bytes, and returns valid UTF-8 without control characters.
namespace clprobe::escape {

// The lines of a log, each safe on a terminal.
text::Strings log_lines(std::string_view text);

// For HTML and XML, as content or inside a quoted attribute.
std::string markup(std::string_view text);
// The same, but line ends stay.
std::string markup_lines(std::string_view text);

// For Markdown, anywhere but at the start of a line. It makes no link, mention or emoji either.
std::string markdown(std::string_view text);

// Whether a format may link to it. A report could otherwise pass any site off as the specification.
bool is_specification_link(std::string_view url);

}  // namespace clprobe::escape

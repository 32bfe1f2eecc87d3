#pragma once

#include <string>
#include <string_view>

// Picks the telling line out of what compilers and dying drivers write. Each finder returns ""
// if there is no such line.
namespace clprobe::text {

// As much of it as a report has room for.
std::string as_log(std::string_view output);

std::string first_error(std::string_view build_log);
std::string first_warning(std::string_view build_log);

// The assertion, panic or fatal error that a process printed before it ended.
std::string last_words(std::string_view output);

// The line without what differs between two sightings of one fault: positions, temporary paths,
// addresses and the name of the function that was being compiled.
std::string signature(std::string_view line);

// The line with each mangled name of a function cut down to the plain name.
std::string without_overloads(std::string_view line);

}  // namespace clprobe::text

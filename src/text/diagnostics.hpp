#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// Picks the telling line out of what compilers and dying drivers write. Each finder returns ""
// if there is no such line.
namespace clprobe::text {

// As much of it as a report has room for.
std::string as_log(std::string_view output);

bool is_digit(char c);
bool is_in_name(char c);

std::string without_colours(std::string_view log);
// The line that points at a place in the source above it.
bool is_caret(std::string_view line);
// A directive, or a line with its number in a margin.
bool looks_quoted(std::string_view bare);

// One message of a compiler, which may go on for several lines.
struct Diagnostic {
  std::string words;     // its own, on one line and without colours
  std::string context;   // the source that it quotes, and its notes
  std::size_t line = 0;  // of the source, if it gives one
};
// A line that belongs to no message stands for one of its own. A huge log is read only in part.
std::vector<Diagnostic> diagnostics_in(std::string_view build_log);

// Quoted source does not count, whatever words it holds.
std::string first_error(std::string_view build_log);
std::string first_warning(std::string_view build_log);

// "a.cl:12:3", from one message of a compiler.
std::string position_in(std::string_view message);

// The assertion, panic or fatal error that a process printed before it ended.
std::string last_words(std::string_view output);

// The line without what differs between two sightings of one fault: positions, temporary paths,
// addresses and the name of the function that was being compiled.
std::string signature(std::string_view line);

// The line with each mangled name of a function cut down to the plain name.
std::string without_overloads(std::string_view line);

// Cuts each sub-group function's name down to its prefix. They fail or are missing by the family.
std::string without_sub_group_names(std::string_view line);

// Whether unrelated faults end in this same message, from one place that only passes errors on.
bool is_vague(std::string_view message);

}  // namespace clprobe::text

#pragma once

#include <string>
#include <string_view>

// Takes out of a driver's words what they give away of the user's program.
namespace clprobe::text {

// A log with only its messages.
std::string without_quoted_source(std::string_view log);

// With each path that starts at the root, at ~ or at a dot, and each quoted header, cut down to its
// file's name.
std::string without_folders(std::string_view words);

// With "..." for the value of each -D option and the folder of each -I option.
std::string without_option_values(std::string_view words);

// Without the values and folders of these build options, even where they stand alone. A compiler's
// messages also lose each number that may have been computed from a value. The source, if it is
// known, tells which cannot.
std::string without_traces_of(std::string_view options, std::string_view words,
                              std::string_view source = {});

// With each message of `log` that the words repeat as it is in `whole_log`.
std::string with_whole_messages(std::string words, std::string_view log,
                                std::string_view whole_log);

}  // namespace clprobe::text

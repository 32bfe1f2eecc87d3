#pragma once

#include <string>

namespace clprobe {

// As UTF-8, from a file with or without a byte order mark, or in UTF-16 or UTF-32. Throws
// InputError.
std::string text_in(std::string bytes);

// The JSON in a file as people save it: with a byte order mark, in UTF-16 or UTF-32, or in a
// Markdown fence among other text. Line numbers stay those of the file. Throws InputError.
std::string json_in(std::string bytes);

}  // namespace clprobe

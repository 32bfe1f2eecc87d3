#pragma once

#include <string>

#include "text/strings.hpp"

namespace clprobe {

// An environment variable, or "" if it is not set.
std::string variable(const std::string& name);
// The entries of one that is a list of paths.
text::Strings paths_in(const std::string& name);
// Its value as a report may show it: some can name GPUs by their UUIDs.
std::string shown_variable(const std::string& name);

// Each file of that name in the folders of the PATH, in their order.
text::Strings files_on_path(const std::string& name);

}  // namespace clprobe

#pragma once

#include <string>
#include <string_view>

#include "text/strings.hpp"

namespace clprobe::probe_file {

// Any name as one piece of an id: "Add (2 ints)" gives "add-2-ints". It may give "".
std::string id_piece(std::string_view name);

// Adds "-2", "-3" and so on to repeats, avoiding the names that are there.
text::Strings made_unique(text::Strings pieces);

}  // namespace clprobe::probe_file

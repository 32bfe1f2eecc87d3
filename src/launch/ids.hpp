#pragma once

#include "text/strings.hpp"

namespace clprobe::launch {

// Adds "-2", "-3" and so on to repeats, avoiding the names that are there.
text::Strings made_unique(text::Strings pieces);

}  // namespace clprobe::launch

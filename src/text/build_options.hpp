#pragma once

#include "text/strings.hpp"

namespace clprobe::text {

// The word that build options start with: up to a space that is neither in quotes nor escaped.
std::string_view first_option_word(std::string_view options);

// Each option, with its value.
Strings options_in(std::string_view options);

}  // namespace clprobe::text

#pragma once

#include <string>
#include <string_view>

#include "model/value.hpp"

namespace clprobe {

// Indented, valid UTF-8, safe to print on a terminal, and with a final line end.
std::string to_json(const Value& value);

// Throws InputError, which names the cause. Nesting deeper than 64 levels is one.
Value parse_json(std::string_view json);

}  // namespace clprobe

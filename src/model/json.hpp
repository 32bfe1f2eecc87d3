#pragma once

#include <string>

#include "model/value.hpp"

namespace clprobe {

// Indented, valid UTF-8, safe to print on a terminal, and with a final line end.
std::string to_json(const Value& value);

}  // namespace clprobe

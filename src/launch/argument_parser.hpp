#pragma once

#include <cstdint>
#include <string_view>

#include "launch/test_file.hpp"

namespace clprobe::launch {

enum class Direction : std::uint8_t { in, out, recorded };

// Adds what follows "arg_in:", "arg_out:" or "arg_recorded:" to the test. Throws Malformed.
void add_argument(Launch& test, Direction direction, std::string_view value);

// "7 uint 11". Throws Malformed.
SpecializationConstant parse_constant(std::string_view value);

}  // namespace clprobe::launch

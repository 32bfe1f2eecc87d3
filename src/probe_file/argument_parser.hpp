#pragma once

#include <cstdint>
#include <string_view>

#include "probe_file/test_file.hpp"

namespace clprobe::probe_file {

enum class Direction : std::uint8_t { in, out };

// Adds what follows "arg_in:" or "arg_out:" to the test. Throws Malformed.
void add_argument(Test& test, Direction direction, std::string_view value);

}  // namespace clprobe::probe_file

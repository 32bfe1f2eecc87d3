#pragma once

#include <string_view>

#include "launch/test_file.hpp"

// These touch no file and no driver, and throw nothing but Malformed.
namespace clprobe::launch {

// OpenCL C, with or without a header in a "/*! ... !*/" comment.
TestFile parse_kernel_file(std::string_view content);

// A .program_test file: a bare header, which holds or names its program.
TestFile parse_program_test(std::string_view content);

}  // namespace clprobe::launch

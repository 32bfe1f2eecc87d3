#pragma once

#include <string_view>

#include "probe_file/test_file.hpp"

// These touch no file and no driver, and throw nothing but Malformed.
namespace clprobe::probe_file {

// OpenCL C, with or without a header in a "/*! ... !*/" comment.
TestFile parse_kernel_file(std::string_view content);

// A .program_test file: a bare header, which holds or names its program.
TestFile parse_program_test(std::string_view content);

}  // namespace clprobe::probe_file

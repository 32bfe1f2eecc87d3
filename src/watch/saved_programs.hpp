#pragma once

#include "launch/test_file.hpp"

namespace clprobe::watch {

// The program in one of the recorder's files, with its headers as they were at its build written
// into it. Throws launch::Malformed.
launch::TestProgram read_saved_program(const std::string& file);

}  // namespace clprobe::watch

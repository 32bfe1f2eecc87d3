#pragma once

#include "fuzz/program.hpp"

namespace clprobe::fuzz {

// The numbers of the variables that the kernel takes, in their order.
std::vector<std::size_t> parameters_of(const Program& program);

// OpenCL C: the kernel, after its struct and its functions.
std::string source_of(const Program& program, const std::string& name);

}  // namespace clprobe::fuzz

#pragma once

#include "fuzz/program.hpp"
#include "launch/test_file.hpp"

namespace clprobe::fuzz {

// A generated kernel as a driver gets it. Several can share a program.
struct KernelCase {
  std::string source;
  std::vector<launch::Launch> launches;  // with the interpreter's results
  bool needs_long = false;
  bool needs_double = false;
  bool needs_opencl_c_1_2 = false;
};

// All names at file scope start with `name`. Throws Undefined.
KernelCase kernel_case(const Program& program, const std::string& name);

launch::TestProgram program_with(std::span<const KernelCase> kernels);

// Throws Undefined.
std::string test_file_of(const Program& program);

}  // namespace clprobe::fuzz

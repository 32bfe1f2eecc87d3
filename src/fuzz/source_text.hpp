#pragma once

#include "fuzz/program.hpp"

namespace clprobe::fuzz {

// A test file, in its two parts. Those of several kernels can be joined.
struct KernelText {
  std::string tests;
  std::string source;
  bool needs_long = false;
  bool needs_double = false;
  bool needs_opencl_c_1_2 = false;
};

// All names at file scope start with `name`. Throws Undefined.
KernelText kernel_text(const Program& program, const std::string& name);

std::string test_file_of(std::span<const KernelText> kernels);

}  // namespace clprobe::fuzz

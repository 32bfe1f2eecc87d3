#pragma once

#include "opencl/headers.hpp"

// The function table: cl::Finish stands for clFinish, and so on. Call them through Calls.
namespace clprobe::cl {

template <class Signature>
struct Function {
  const char* name;
};

// NOLINTBEGIN(bugprone-macro-parentheses): it declares the name.
#define CLPROBE_FUNCTION(name, since) \
  inline constexpr Function<decltype(::cl##name)> name{"cl" #name};
// NOLINTEND(bugprone-macro-parentheses)

#include "opencl/function_list.inc"

}  // namespace clprobe::cl

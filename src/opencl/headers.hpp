#pragma once

// Every version's types and constants. Nothing links against the functions: see functions.hpp.
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl.h>

#include <cstdint>
#include <string>

namespace clprobe {

// A constant that keeps its spelling, for messages and reproducers.
struct Named {
  std::int64_t value;
  const char* name;
};

// "CL_INVALID_VALUE", or the number if the code has no name.
std::string status_name(cl_int status);

}  // namespace clprobe

#define NAMED(constant) (::clprobe::Named{static_cast<std::int64_t>(constant), #constant})

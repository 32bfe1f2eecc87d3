#pragma once

#include <string>

#include "opencl/tracer.hpp"
#include "os/files.hpp"

// A worker keeps its position in a small file, which the supervisor reads only if the worker dies.
// A message for each call would wake the supervisor each time.
namespace clprobe {

// Stand-ins for a function's name, for the two steps that are no OpenCL call.
inline constexpr const char* loading_step = "load";
inline constexpr const char* exiting_step = "exit";

// The file must be unbuffered.
void write_breadcrumb(std::FILE* file, const Position& position);
Position read_breadcrumb(const std::string& path);

}  // namespace clprobe

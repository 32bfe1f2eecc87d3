#pragma once

#include <chrono>
#include <string>

#include "os/files.hpp"
#include "probe/attempt.hpp"

// A worker keeps its position in a small file, which the supervisor reads only if the worker dies.
// A message for each call would wake the supervisor each time.
namespace clprobe {

// Stand-ins for a function's name, for the two steps that are no OpenCL call.
inline constexpr const char* loading_step = "load";
inline constexpr const char* exiting_step = "exit";

struct Position {
  std::string call;     // the last one entered; "" before the first
  bool inside = false;  // it has not returned
  Whereabouts whereabouts;
  std::chrono::steady_clock::time_point entered;  // the call, by a clock that all processes share
};

class BreadcrumbWriter {
 public:
  explicit BreadcrumbWriter(const std::string& path);
  void entering(const char* call);
  void returned();
  void moved_to(const Whereabouts& whereabouts);

 private:
  void write();

  os::File file_;
  Position position_;
};

Position read_breadcrumb(const std::string& path);

}  // namespace clprobe

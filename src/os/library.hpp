#pragma once

#include <string>
#include <vector>

namespace clprobe::os {

// A shared library that stays loaded until the process ends: few drivers survive being unloaded.
class Library {
 public:
  // Throws std::runtime_error with the system's explanation.
  explicit Library(const std::string& name);

  // Null if the library has no such symbol.
  void* symbol(const char* name) const;

 private:
  void* handle_;
};

// What this system calls the OpenCL ICD loader, the usual name first.
std::vector<std::string> loader_names();

}  // namespace clprobe::os

#pragma once

#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>

#include "os/library.hpp"

namespace clprobe {

// The ICD loader, opened at run time. Any thread may use it.
class Loader {
 public:
  // An empty path means the system's loader. Throws std::runtime_error if it cannot be opened.
  explicit Loader(const std::string& path);

  // Null if the loader is too old to have it. `name` must outlive the loader.
  void* function(const char* name);

 private:
  os::Library library_;
  std::mutex mutex_;
  std::unordered_map<std::string_view, void*> functions_;
};

}  // namespace clprobe

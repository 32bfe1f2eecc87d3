#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "os/library.hpp"

namespace clprobe {

// In place of a loader's path, it has clprobe call the drivers itself.
inline constexpr const char* no_loader = "none";

// The ICD loader, opened at run time. Any thread may use it.
class Loader {
 public:
  // An empty path means the system's loader. Throws std::runtime_error if it cannot be opened.
  // Only no_loader is told the drivers: a real one finds them by itself.
  explicit Loader(const std::string& path, const std::vector<std::string>& drivers = {});

  // Null if the loader is too old to have it. `name` must outlive the loader.
  void* function(const char* name);

 private:
  std::optional<os::Library> library_;
  std::mutex mutex_;
  std::unordered_map<std::string_view, void*> functions_;
};

}  // namespace clprobe

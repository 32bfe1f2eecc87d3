#include "opencl/loader.hpp"

#include <stdexcept>

#include "opencl/direct_dispatch.hpp"

namespace clprobe {
namespace {

os::Library open_loader(const std::string& path) {
  if (!path.empty()) return os::Library(path);
  std::string first_error;
  for (const auto& name : os::loader_names()) {
    try {
      return os::Library(name);
    } catch (const std::runtime_error& error) {
      if (first_error.empty()) first_error = error.what();
    }
  }
  throw std::runtime_error(first_error);
}

}  // namespace

Loader::Loader(const std::string& path, const std::vector<std::string>& drivers) {
  if (path == no_loader) {
    direct_dispatch::use_drivers(drivers);
    return;
  }
  library_ = open_loader(path);
  if (function("clGetPlatformIDs") == nullptr) {
    throw std::runtime_error((path.empty() ? os::loader_names().front() : path) +
                             " is no OpenCL loader: it lacks clGetPlatformIDs");
  }
}

void* Loader::function(const char* name) {
  const std::lock_guard lock(mutex_);
  const auto [entry, is_new] = functions_.try_emplace(name);
  if (is_new) entry->second = library_ ? library_->symbol(name) : direct_dispatch::function(name);
  return entry->second;
}

}  // namespace clprobe

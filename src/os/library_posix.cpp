#include <dlfcn.h>

#include <stdexcept>

#include "os/library.hpp"

namespace clprobe::os {

Library::Library(const std::string& name) : handle_(dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
  if (handle_ == nullptr) throw std::runtime_error(dlerror());
}

void* Library::symbol(const char* name) const { return dlsym(handle_, name); }

std::vector<std::string> loader_names() {
#ifdef __APPLE__
  return {"/System/Library/Frameworks/OpenCL.framework/OpenCL"};
#else
  return {"libOpenCL.so.1", "libOpenCL.so"};
#endif
}

}  // namespace clprobe::os

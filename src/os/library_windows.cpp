#include "os/files.hpp"
#include "os/library.hpp"
#include "os/windows.hpp"

namespace clprobe::os {

Library::Library(const std::string& name) {
  // Given a path, a driver also finds the libraries that lie beside it.
  const bool is_path = name.find_first_of("/\\") != std::string::npos;
  handle_ = LoadLibraryExW(windows::wide(is_path ? absolute(name) : name).c_str(), nullptr,
                           is_path ? LOAD_WITH_ALTERED_SEARCH_PATH : 0);
  if (handle_ == nullptr) throw windows::last_error(name);
}

void* Library::symbol(const char* name) const {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), name));
}

std::vector<std::string> loader_names() { return {"OpenCL.dll"}; }

}  // namespace clprobe::os

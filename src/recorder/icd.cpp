// The entry points that a loader looks for.
#include <dlfcn.h>

#include <cstring>

#include "recorder/folder.hpp"
#include "recorder/hooks.hpp"
#include "recorder/loader_start.hpp"
#include "recorder/process_notes.hpp"

namespace clprobe::recorder {
namespace {

cl_icd_dispatch* table_of(const void* object) {
  return *static_cast<cl_icd_dispatch* const*>(object);
}

Driver ask_for_platforms(void* handle, std::uint32_t position) {
  Driver driver{position};
  if (handle == nullptr) return driver;
  driver.look_up =
      reinterpret_cast<decltype(driver.look_up)>(dlsym(handle, "clGetExtensionFunctionAddress"));
  if (driver.look_up == nullptr) return driver;
  const auto list =
      reinterpret_cast<decltype(&clGetPlatformIDs)>(driver.look_up("clIcdGetPlatformIDsKHR"));
  cl_uint count = 0;
  if (list == nullptr || list(0, nullptr, &count) != CL_SUCCESS || count == 0) return driver;
  driver.platforms.resize(count);
  list(count, driver.platforms.data(), nullptr);
  driver.table = table_of(driver.platforms.front());
  return driver;
}

std::vector<Driver> load_all() {
  std::vector<Driver> all;
  std::uint32_t position = 0;
  ProcessNotes notes;
  for (const auto& library : driver_libraries()) {
    notes.begin_loading(library);
    void* handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
    const char* error = handle == nullptr ? dlerror() : nullptr;
    auto driver = ask_for_platforms(handle, position++);
    ProcessNotes::end_loading();
    if (driver.table == nullptr) notes.add_failure(library, error != nullptr ? error : "");
    const auto has_its_table = [&](const Driver& other) { return other.table == driver.table; };
    if (driver.table != nullptr && std::none_of(all.begin(), all.end(), has_its_table))
      all.push_back(std::move(driver));
  }
  notes.save();
  return all;
}

// A driver may call through its own table while it answers a query, so the list must stand first.
std::vector<Driver>& hooked_drivers() {
  static const bool are_hooked = [] {
    for (auto& driver : drivers()) install_hooks(driver);
    return true;
  }();
  static_cast<void>(are_hooked);
  return drivers();
}

cl_int CL_API_CALL list_platforms(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  note_loader_start(__builtin_return_address(0));
  cl_uint found = 0;
  for (const auto& driver : hooked_drivers()) {
    for (auto* platform : driver.platforms) {
      if (platforms != nullptr && found < room) platforms[found] = platform;
      ++found;
    }
  }
  if (count != nullptr) *count = found;
  return found > 0 ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

cl_int CL_API_CALL platform_info(cl_platform_id platform, cl_platform_info name, std::size_t room,
                                 void* value, std::size_t* size) {
  return table_of(platform)->clGetPlatformInfo(platform, name, room, value, size);
}

// Under ICD 2.0 a loader fills a table of its own, through these two.
constexpr const char* address_function = "clIcdGetFunctionAddressForPlatformKHR";
constexpr const char* dispatch_function = "clIcdSetPlatformDispatchDataKHR";

void* CL_API_CALL function_address(cl_platform_id platform, const char* name) {
  auto& driver = driver_of(platform);
  const auto real = reinterpret_cast<decltype(&function_address)>(driver.look_up(address_function));
  return real != nullptr ? hook_for(driver, name, real(platform, name)) : nullptr;
}

cl_int CL_API_CALL set_dispatch_data(cl_platform_id platform, void* data) {
  const auto real = reinterpret_cast<decltype(&set_dispatch_data)>(
      driver_of(platform).look_up(dispatch_function));
  return real != nullptr ? real(platform, data) : CL_INVALID_PLATFORM;
}

void* entry_point(std::string_view name) {
  if (name == "clIcdGetPlatformIDsKHR") return reinterpret_cast<void*>(list_platforms);
  if (name == "clGetPlatformInfo") return reinterpret_cast<void*>(platform_info);
  if (name == address_function) return reinterpret_cast<void*>(function_address);
  if (name == dispatch_function) return reinterpret_cast<void*>(set_dispatch_data);
  for (auto& driver : hooked_drivers()) {
    if (void* function = driver.look_up(name.data()))
      return hook_for_program(driver, name, function);
  }
  return nullptr;
}

}  // namespace

// Like all state here it is never destroyed, since programs call OpenCL while they exit.
std::vector<Driver>& drivers() {
  static auto& all = *new std::vector<Driver>(load_all());
  return all;
}

Driver& driver_of(const void* object) {
  auto& all = drivers();
  for (auto& driver : all) {
    if (object != nullptr && driver.table == table_of(object)) return driver;
  }
  return all.front();
}

}  // namespace clprobe::recorder

extern "C" {

void* clGetExtensionFunctionAddress(const char* func_name) {
  clprobe::recorder::note_caller(__builtin_return_address(0));
  return clprobe::recorder::entry_point(func_name);
}

cl_int clIcdGetPlatformIDsKHR(cl_uint num_entries, cl_platform_id* platforms,
                              cl_uint* num_platforms) {
  clprobe::recorder::note_caller(__builtin_return_address(0));
  return clprobe::recorder::list_platforms(num_entries, platforms, num_platforms);
}
}

// On Linux the recorder is an ICD, which `clprobe watch` shows a program in place of the real ones.
// It loads those, hands out their own platforms, and puts hooks into their dispatch tables. So it
// works through any loader. These are the entry points that a loader looks for.
#include <dlfcn.h>

#include <cstring>

#include "recorder/drivers.hpp"
#include "recorder/folder.hpp"
#include "recorder/hooks.hpp"
#include "recorder/host_call.hpp"
#include "recorder/loader_start.hpp"
#include "recorder/process_notes.hpp"

namespace clprobe::recorder {
namespace {

Driver ask_for_platforms(void* handle, std::uint32_t position) {
  Driver driver{position};
  if (handle == nullptr) return driver;
  driver.look_up = reinterpret_cast<LookUp>(dlsym(handle, "clGetExtensionFunctionAddress"));
  driver.platforms = platforms_from(driver.look_up);
  if (!driver.platforms.empty()) driver.mark = driver.table = table_of(driver.platforms.front());
  return driver;
}

cl_int CL_API_CALL list_platforms(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  note_loader_start(__builtin_return_address(0));
  return list_platforms_of_drivers(room, platforms, count);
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

// It runs after the program's own handlers and destructors.
[[gnu::destructor]] void on_unload() { look_at_exit(); }

}  // namespace

std::vector<Driver> load_drivers() {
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

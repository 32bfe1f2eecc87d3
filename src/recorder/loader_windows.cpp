#include "recorder/loader_windows.hpp"

#include <cctype>

#include "opencl/owner.hpp"
#include "recorder/drivers.hpp"
#include "recorder/folder.hpp"
#include "recorder/hooks.hpp"
#include "recorder/imports_windows.hpp"
#include "recorder/loader_start.hpp"
#include "recorder/native.hpp"
#include "recorder/process_notes.hpp"

namespace clprobe::recorder {
namespace {

constexpr const char* driver_entry = "clGetExtensionFunctionAddress";

HMODULE loader;
cl_icd_dispatch of_loader;  // its exports
std::atomic<DWORD> starting_thread;

// Python's packages add a hash to the name of their copy.
bool is_name_of_loader(std::string path) {
  path.erase(0, path.find_last_of("/\\") + 1);
  for (auto& letter : path) letter = std::tolower(static_cast<unsigned char>(letter));
  if (path.starts_with("lib")) path.erase(0, 3);
  return path.starts_with("opencl.") || path.starts_with("opencl-");
}

// Null unless it is loaded.
HMODULE module_named(const std::string& library) {
  auto path = os::windows::wide(library);
  std::replace(path.begin(), path.end(), L'/', L'\\');
  return GetModuleHandleW(path.c_str());
}

// Among the drivers, a loader stands for the platforms that clprobe knows no other way to.
HMODULE module_of_driver(const std::string& library) {
  return is_name_of_loader(library) ? nullptr : module_named(library);
}

// The first call starts the loader.
bool has_drivers() { return starting_thread != GetCurrentThreadId() && !hooked_drivers().empty(); }

// Each driver has a copy of the loader's functions for a table, with hooks in it.
template <auto Member, class = decltype(Member)>
struct Export;

template <auto Member, class R, class... P>
struct Export<Member, R (*cl_icd_dispatch::*)(P...)> {
  static R CL_API_CALL call(P... given) {
    const bool is_hooked = has_drivers();
    if constexpr (std::is_same_v<decltype(&call), decltype(&clGetPlatformIDs)>) {
      const auto status = (of_loader.*Member)(given...);
      const bool hides = is_hooked && board().coverage.hides_unlisted_drivers;
      return hides && status == CL_SUCCESS ? list_platforms_of_drivers(given...) : status;
    } else {
      return ((is_hooked ? *driver_of(owner(given...)).table : of_loader).*Member)(given...);
    }
  }

  static void take_over(const char* name) {
    void* function = exported_by(loader, name);
    of_loader.*Member = function_cast<decltype(&call)>(function);
    divert(function, function_cast<void*>(call));
  }
};

void* CL_API_CALL function_of_any_driver(const char* name) {
  const bool is_hooked = has_drivers();
  void* function = of_loader.clGetExtensionFunctionAddress(name);
  if (function == nullptr || !is_hooked) return function;
  auto& all = drivers();
  const auto maker = std::find_if(all.begin(), all.end(), [&](const Driver& driver) {
    return driver.look_up != nullptr && driver.look_up(name) == function;
  });
  return hook_for_program(maker != all.end() ? *maker : all.front(), name, function);
}

// Those that clprobe has named, and whose platforms the loader shows.
std::vector<Driver> named_drivers(const std::vector<cl_platform_id>& shown, ProcessNotes& notes) {
  std::vector<Driver> found;
  std::uint32_t position = 0;
  for (const auto& library : driver_libraries()) {
    Driver driver{position++};
    if (is_name_of_loader(library)) continue;
    const HMODULE module = module_of_driver(library);
    if (module != nullptr)
      driver.look_up = function_cast<LookUp>(GetProcAddress(module, driver_entry));
    driver.platforms = platforms_from(driver.look_up);
    if (std::find_first_of(shown.begin(), shown.end(), driver.platforms.begin(),
                           driver.platforms.end()) != shown.end()) {
      found.push_back(std::move(driver));
    } else {
      notes.add_failure(library, module == nullptr ? "its ICD loader has not loaded it" : "");
    }
  }
  return found;
}

// clprobe knows any other platform by its place in the list of its own loader.
std::uint32_t position_of_loader() {
  const auto libraries = driver_libraries();
  const auto found = std::find_if(libraries.begin(), libraries.end(), [](const auto& library) {
    return module_named(library) == loader;
  });
  return found != libraries.end() ? static_cast<std::uint32_t>(found - libraries.begin())
                                  : unlisted_driver;
}

}  // namespace

std::vector<Driver> load_drivers() {
  starting_thread = GetCurrentThreadId();
  // The program may free the loader and load it again.
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     reinterpret_cast<LPCWSTR>(loader), &loader);
  note_caller(loader);
  save_file(std::to_string(native::process_id()) + recording::user_suffix, "1");
  ProcessNotes notes;
  const auto shown = platforms_from(of_loader.clGetPlatformIDs);
  const auto named = named_drivers(shown, notes);
  std::vector<Driver> all;
  for (std::uint32_t i = 0; i < shown.size(); ++i) {
    const auto* mark = table_of(shown[i]);
    const auto has_mark = [&](const Driver& one) { return table_of(one.platforms[0]) == mark; };
    if (const auto known = std::find_if(all.begin(), all.end(), has_mark); known != all.end()) {
      if (known->look_up == nullptr) known->platforms.push_back(shown[i]);
      continue;
    }
    const auto maker = std::find_if(named.begin(), named.end(), has_mark);
    auto& driver = all.emplace_back(maker != named.end() ? *maker
                                                         : Driver{.position = position_of_loader(),
                                                                  .first_platform = i,
                                                                  .platforms = {shown[i]}});
    driver.mark = mark;
    driver.table = new cl_icd_dispatch(of_loader);
  }
  notes.save();
  starting_thread = 0;
  return all;
}

// The loader's own calls do not pass through the recorder.
bool is_loader_starting() { return false; }

bool adopt_if_loader(HMODULE module) {
  if (loader != nullptr || exported_by(module, "clGetPlatformIDs") == nullptr ||
      !is_name_of_loader(native::library_path_at(module)))
    return false;
  // With only a part of the program's calls, its handles would seem to be wrong or lost.
  const auto libraries = driver_libraries();
  if (std::any_of(libraries.begin(), libraries.end(), module_of_driver)) {
    board().coverage.has_come_late = true;
    return false;
  }
  loader = module;
#define CLPROBE_FUNCTION(name, since) Export<&cl_icd_dispatch::cl##name>::take_over("cl" #name);
#define CLPROBE_SHARING(name, since) Export<&cl_icd_dispatch::cl##name>::take_over("cl" #name);
#include "opencl/function_list.inc"
  void* look_up = exported_by(loader, driver_entry);
  of_loader.clGetExtensionFunctionAddress = function_cast<LookUp>(look_up);
  divert(look_up, function_cast<void*>(function_of_any_driver));
  return true;
}

void note_unloaded(HMODULE module) {
  if (module != loader) return;
  forget_diversions_from(module);
  loader = nullptr;
}

bool belongs_to_loader(HMODULE module) {
  return module == loader || starting_thread == GetCurrentThreadId();
}

// Every loader starts on a driver in this way, also one that is linked into the program.
void note_look_up(HMODULE module, std::string_view name) {
  if (name != driver_entry || module == loader) return;
  const auto libraries = driver_libraries();
  const bool is_driver = std::any_of(libraries.begin(), libraries.end(), [&](const auto& library) {
    return module_of_driver(library) == module;
  });
  const bool is_second_loader = is_name_of_loader(native::library_path_at(module));
  if ((is_driver || is_second_loader) && this_thread().depth == 0)
    board().coverage.has_bypassed_loader = true;
}

}  // namespace clprobe::recorder

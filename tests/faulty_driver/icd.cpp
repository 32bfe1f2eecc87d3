// The entry points that a loader looks for.
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "staging.hpp"

namespace faulty {
namespace {

using GetPlatforms = cl_int (*)(cl_uint, cl_platform_id*, cl_uint*);

[[noreturn]] void give_up(const string& why) {
  std::fprintf(stderr, "faulty driver: %s\n", why.c_str());
  std::_Exit(99);
}

string variable(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

// Every object of a driver points to its one table, so changing that wraps them all.
Table& writable_table(cl_platform_id platform) {
  auto* table = *reinterpret_cast<Table**>(platform);
  const auto address = reinterpret_cast<std::uintptr_t>(table);
  const auto start = address - address % static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
  mprotect(reinterpret_cast<void*>(start), address + sizeof(Table) - start, PROT_READ | PROT_WRITE);
  return *table;
}

cl_platform_id stage_faults() {
  void* library = dlopen(variable("FAULTY_DRIVER_WRAPS", "libpocl.so.2").c_str(), RTLD_LAZY);
  if (library == nullptr) give_up(dlerror());
  const auto look_up =
      reinterpret_cast<void* (*)(const char*)>(dlsym(library, "clGetExtensionFunctionAddress"));
  cl_platform_id platform = nullptr;
  reinterpret_cast<GetPlatforms>(look_up("clIcdGetPlatformIDsKHR"))(1, &platform, nullptr);
  auto& table = writable_table(platform);
  real = table;
  wrapped_platform = platform;

  Faults faults;
  add_founding_faults(faults);
  add_mishaps(faults);
  add_corruptions(faults);
  add_other_devices(faults);
  add_small_gpus(faults);
  add_chance_faults(faults);
  add_host_faults(faults);
  add_compiler_faults(faults);
  add_refusals(faults);
  const auto names = variable("FAULTY_DRIVER", "");
  for (size_t start = 0, end = 0; start < names.size(); start = end + 1) {
    end = std::min(names.find(',', start), names.size());
    const auto name = names.substr(start, end - start);
    if (!faults.contains(name)) give_up("there is no fault named " + name);
    faults[name](table);
  }
  return platform;
}

// Made while the library is being loaded, so that a fault can strike then.
auto* const the_platform = stage_faults();

}  // namespace
}  // namespace faulty

extern "C" {

cl_int clIcdGetPlatformIDsKHR(cl_uint num_entries, cl_platform_id* platforms,
                              cl_uint* num_platforms) {
  if (num_platforms != nullptr) *num_platforms = 1;
  if (platforms != nullptr && num_entries > 0) platforms[0] = faulty::the_platform;
  return CL_SUCCESS;
}

void* clGetExtensionFunctionAddress(const char* func_name) {
  if (std::strcmp(func_name, "clGetPlatformInfo") == 0) {
    return reinterpret_cast<void*>(faulty::real.clGetPlatformInfo);
  }
  const bool is_entry = std::strcmp(func_name, "clIcdGetPlatformIDsKHR") == 0;
  return is_entry ? reinterpret_cast<void*>(clIcdGetPlatformIDsKHR) : nullptr;
}
}

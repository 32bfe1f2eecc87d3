#include "recorder/drivers.hpp"

#include "recorder/hooks.hpp"

namespace clprobe::recorder {

std::vector<cl_platform_id> platforms_from(decltype(&clGetPlatformIDs) list) {
  cl_uint count = 0;
  if (list == nullptr || list(0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<cl_platform_id> platforms(count);
  list(count, platforms.data(), nullptr);
  return platforms;
}

std::vector<cl_platform_id> platforms_from(LookUp look_up) {
  if (look_up == nullptr) return {};
  return platforms_from(
      reinterpret_cast<decltype(&clGetPlatformIDs)>(look_up("clIcdGetPlatformIDsKHR")));
}

// Like all state here it is never destroyed, since programs call OpenCL while they exit.
std::vector<Driver>& drivers() {
  static auto& all = *new std::vector<Driver>(load_drivers());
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

Driver& driver_of(const void* object) {
  auto& all = drivers();
  for (auto& driver : all) {
    if (object != nullptr && driver.mark == table_of(object)) return driver;
  }
  return all.front();
}

cl_int list_platforms_of_drivers(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  cl_uint found = 0;
  for (const auto& driver : hooked_drivers()) {
    if (driver.position == unlisted_driver) continue;
    for (auto* platform : driver.platforms) {
      if (platforms != nullptr && found < room) platforms[found] = platform;
      ++found;
    }
  }
  if (count != nullptr) *count = found;
  return found > 0 ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

}  // namespace clprobe::recorder

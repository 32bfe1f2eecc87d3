#pragma once

#include "recorder/driver.hpp"

// For the files through which a program's calls enter the recorder. Each system has one.
namespace clprobe::recorder {

// The position of a driver that clprobe has not named.
inline constexpr std::uint32_t unlisted_driver = UINT32_MAX;

// That file defines it. It is called once.
std::vector<Driver> load_drivers();
std::vector<Driver>& hooked_drivers();

inline cl_icd_dispatch* table_of(const void* object) {
  return *static_cast<cl_icd_dispatch* const*>(object);
}

// Either function may be null.
std::vector<cl_platform_id> platforms_from(decltype(&clGetPlatformIDs) list);
std::vector<cl_platform_id> platforms_from(LookUp look_up);

// As clGetPlatformIDs, for the drivers that clprobe has named.
cl_int list_platforms_of_drivers(cl_uint room, cl_platform_id* platforms, cl_uint* count);

}  // namespace clprobe::recorder

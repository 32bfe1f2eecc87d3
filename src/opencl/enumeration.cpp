#include "opencl/enumeration.hpp"

#include <algorithm>

namespace clprobe {
namespace {

constexpr cl_int platform_not_found = -1001;  // from cl_khr_icd
constexpr cl_uint most_objects = 256;         // against a count that is garbage

template <class T, class F, class... A>
Host<T> enumerate(Calls& calls, cl_int none_found, F function, const A&... arguments) {
  const auto count = calls.host<cl_uint>({0}, "count");
  const auto status = calls.try_call(function, arguments..., 0, nullptr, count);
  if (!status.ok() && status.code() != none_found) throw CallFailed(function.name, status.code());
  const auto size = status.ok() ? std::min(count[0], most_objects) : 0;
  auto objects = calls.host(std::vector<T>(size), "objects");
  if (size > 0) calls.call(function, arguments..., size, objects, nullptr);
  return objects;
}

}  // namespace

Host<cl_platform_id> all_platforms(Calls& calls) {
  return enumerate<cl_platform_id>(calls, platform_not_found, cl::GetPlatformIDs);
}

Host<cl_device_id> all_devices(Calls& calls, const Element<cl_platform_id>& platform) {
  return enumerate<cl_device_id>(calls, CL_DEVICE_NOT_FOUND, cl::GetDeviceIDs, platform,
                                 NAMED(CL_DEVICE_TYPE_ALL));
}

}  // namespace clprobe

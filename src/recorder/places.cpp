#include "recorder/places.hpp"

#include <utility>

#include "recorder/devices.hpp"

namespace clprobe::recorder {

recording::Place place_of(Driver& driver, cl_device_id device) {
  const auto& real = driver.real;
  while (auto* parent = ask<cl_device_id>(real.clGetDeviceInfo, device, CL_DEVICE_PARENT_DEVICE)) {
    if (std::exchange(device, parent) == parent) break;
  }
  for (std::uint32_t platform = 0; platform < driver.platforms.size(); ++platform) {
    const auto all = devices_on(driver, driver.platforms[platform]);
    if (const auto found = std::find(all.begin(), all.end(), device); found != all.end())
      return {driver.position, driver.first_platform + platform,
              static_cast<std::uint32_t>(found - all.begin())};
  }
  return {driver.position, driver.first_platform};
}

}  // namespace clprobe::recorder

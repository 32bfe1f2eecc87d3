#pragma once

#include "opencl/calls.hpp"

namespace clprobe {

// Each is empty if there are none, and throws CallFailed on any other error.
Host<cl_platform_id> all_platforms(Calls& calls);
Host<cl_device_id> all_devices(Calls& calls, const Element<cl_platform_id>& platform);

}  // namespace clprobe

#pragma once

#include <functional>
#include <string>

#include "opencl/claims.hpp"

namespace clprobe {

// Something that a device must claim for a probe to apply. Otherwise the probe is skipped.
struct Need {
  std::string what;  // completes "the device does not claim ..."
  std::function<bool(const Claims&)> is_met;
};

// Why the device is not fit for a probe with these needs, or "". Throws ClaimMissing.
std::string unmet_need(const std::vector<Need>& needs, const Claims& claims);

namespace needs {

Need opencl(int major, int minor);
// This version of the language, or a later one.
Need opencl_c(int major, int minor);
Need extension(const std::string& name);
// An OpenCL C 3.0 feature macro that every OpenCL C 2.0 compiler has as well.
Need feature(const std::string& name);
// A property that is true, or one that lists `flag`.
Need property(const std::string& name, const std::string& flag = "");
Need either(const Need& one, const Need& other);

Need int64();
Need fp64();
Need fp16();
Need images();

}  // namespace needs
}  // namespace clprobe

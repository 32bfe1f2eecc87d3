#include "probe/needs.hpp"

#include <algorithm>

namespace clprobe {

std::string unmet_need(const std::vector<Need>& needs, const Claims& claims) {
  for (const auto& need : needs) {
    if (!need.is_met(claims)) return "the device does not claim " + need.what;
  }
  return {};
}

}  // namespace clprobe

namespace clprobe::needs {

Need opencl(int major, int minor) {
  const auto least = version(major, minor);
  return {"OpenCL " + version_text(least),
          [=](const Claims& claims) { return claims.api_version() >= least; }};
}

Need opencl_c(int major, int minor) {
  const auto least = version(major, minor);
  return {"OpenCL C " + version_text(least),
          [=](const Claims& claims) { return claims.c_versions().back() >= least; }};
}

Need extension(const std::string& name) {
  return {name, [=](const Claims& claims) { return claims.has_extension(name); }};
}

Need feature(const std::string& name) {
  return {name, [=](const Claims& claims) {
            const auto newest = claims.c_versions().back();
            return newest >= version(3, 0) ? claims.has_feature(name) : newest >= version(2, 0);
          }};
}

Need property(const std::string& name, const std::string& flag) {
  if (flag.empty()) return {name, [=](const Claims& claims) { return claims.is_true(name); }};
  return {flag + " in " + name, [=](const Claims& claims) { return claims.lists(name, flag); }};
}

Need either(const Need& one, const Need& other) {
  return {one.what + " or " + other.what,
          [=](const Claims& claims) { return one.is_met(claims) || other.is_met(claims); }};
}

Need int64() { return {"64-bit integers", &Claims::has_int64}; }
Need fp64() { return {"double precision", &Claims::has_fp64}; }
Need fp16() { return extension("cl_khr_fp16"); }
Need images() { return {"images", property("CL_DEVICE_IMAGE_SUPPORT").is_met}; }

}  // namespace clprobe::needs

#pragma once

#include <string_view>
#include <vector>

#include "opencl/claims.hpp"
#include "opencl/decoders.hpp"
#include "opencl/headers.hpp"

namespace clprobe {

struct Property {
  Named query;
  decode::Decoder decode;
  // It applies from this version on, and wherever the extension is present.
  Version since = 100;
  std::string_view extension = {};

  bool applies_to(const Claims& claims) const {
    return claims.api_version() >= since || claims.has_extension(extension);
  }
};

// In the order in which to ask, so that what decides whether a property applies comes before it.
const std::vector<Property>& platform_properties();
const std::vector<Property>& device_properties();

}  // namespace clprobe

#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "opencl/claims.hpp"
#include "opencl/decoders.hpp"
#include "opencl/headers.hpp"

namespace clprobe {

// What a number counts. `words` is for a string that is a list.
enum class Unit : std::uint8_t { none, bytes, bits, pixels, megahertz, nanoseconds, id, words };

struct Property {
  static constexpr Version never = std::numeric_limits<int>::max();

  Named query;
  decode::Decoder decode;
  Unit unit = Unit::none;
  // It applies from this version on, and wherever the extension is present.
  Version since = 100;
  std::string_view extension = {};

  bool applies_to(const Claims& claims) const {
    return claims.api_version() >= since || (!extension.empty() && claims.has_extension(extension));
  }
};

// In the order in which to ask, so that what decides whether a property applies comes before it.
// They hold nothing that tells one machine from another, such as a UUID.
const std::vector<Property>& platform_properties();
const std::vector<Property>& device_properties();

// For people, with its unit: "65536 (64 KiB)".
std::string in_words(const Property& property, const Value& value);

}  // namespace clprobe

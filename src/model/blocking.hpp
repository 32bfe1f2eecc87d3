#pragma once

#include <string_view>

#include "model/result.hpp"

namespace clprobe {

// The id of the probe whose failure blocked this one, or "".
inline std::string_view blocker_of(const Result& result) {
  constexpr std::string_view suffix = " failed";
  const std::string_view reason = result.reason;
  if (result.outcome != Outcome::blocked || !reason.ends_with(suffix)) return {};
  return reason.substr(0, reason.size() - suffix.size());
}

}  // namespace clprobe

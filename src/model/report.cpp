#include "model/report.hpp"

#include <array>

namespace clprobe {

std::string_view name_of(Fitness fitness) {
  constexpr std::array names{"sound", "care", "unusable", "unknown"};
  return names.at(static_cast<std::size_t>(fitness));
}

const Result* DeviceReport::result(std::string_view id) const {
  for (const auto& candidate : results) {
    if (candidate.id == id) return &candidate;
  }
  return nullptr;
}

}  // namespace clprobe

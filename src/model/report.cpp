#include "model/report.hpp"

namespace clprobe {

const Result* DeviceReport::result(std::string_view id) const {
  for (const auto& candidate : results) {
    if (candidate.id == id) return &candidate;
  }
  return nullptr;
}

}  // namespace clprobe

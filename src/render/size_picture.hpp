#pragma once

#include <string>
#include <vector>

#include "model/report.hpp"

namespace clprobe {

struct PicturedDevice {
  std::string title;
  const DeviceReport& device;
};

// HTML that shows which group sizes work with and without a barrier, or "" if none was tried.
std::string size_picture(const std::vector<PicturedDevice>& devices);

}  // namespace clprobe

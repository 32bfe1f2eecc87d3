#pragma once

#include <string>
#include <vector>

#include "render/style.hpp"

namespace clprobe {

struct InfoRow {
  std::string name;
  std::string value;
};

// A platform or a device.
struct InfoSection {
  std::string title;
  std::vector<InfoRow> rows;
};

// A value too long for its column goes under its name.
std::string render_info(const std::vector<InfoSection>& sections, const Style& style);

// Each row on one line, however long, for the sake of grep.
std::string render_info_lines(const std::vector<InfoSection>& sections, const Style& style);

}  // namespace clprobe

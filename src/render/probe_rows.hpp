#pragma once

#include <string_view>
#include <vector>

#include "model/report.hpp"

namespace clprobe {

struct ProbeRow {
  std::string_view id;
  std::vector<const Result*> results;  // one for each device, null where it did not run
};

// In the order in which they ran.
std::vector<ProbeRow> probe_rows(const Report& report);

}  // namespace clprobe

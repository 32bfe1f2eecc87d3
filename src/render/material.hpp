#pragma once

#include "model/comparison.hpp"
#include "model/report.hpp"

namespace clprobe {

// What a format renders: a report, a comparison, or a report and how it met its baseline.
struct Material {
  const Report* report = nullptr;
  const Comparison* comparison = nullptr;
};

}  // namespace clprobe

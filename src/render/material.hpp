#pragma once

#include <functional>

#include "model/comparison.hpp"
#include "model/report.hpp"

namespace clprobe {

// How much the formats for people show.
struct View {
  bool all = false;
  Impact least_impact = Impact::pedantic;
};

// What a format renders: a report, a comparison, or a report and how it met its baseline.
struct Material {
  const Report* report = nullptr;
  const Comparison* comparison = nullptr;
  std::function<bool(const std::string& id)> is_accepted = {};  // by --accept
  View view = {};
};

}  // namespace clprobe

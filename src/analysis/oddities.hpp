#pragma once

#include <vector>

#include "model/report.hpp"

namespace clprobe {

// One oddity for each cause among the failed results, worst first.
std::vector<Oddity> group_into_oddities(const std::vector<Result>& results);

}  // namespace clprobe

#pragma once

#include <string>
#include <vector>

#include "model/report.hpp"

namespace clprobe {

// Equal for the failures of one oddity.
const std::string& cause_or_id(const Result& failure);

// One oddity for each cause among the failed results, worst first.
std::vector<Oddity> group_into_oddities(const std::vector<Result>& results);

}  // namespace clprobe

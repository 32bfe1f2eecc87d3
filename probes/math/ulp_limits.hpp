#pragma once

#include <optional>
#include <string_view>

#include "numeric/types.hpp"

namespace clprobe::numeric {

// The error that a function may have, in ulp: 0 if it is exact or correctly rounded, and none if
// the specification sets no limit.
std::optional<Real> ulp_limit(std::string_view function, const Type& type, bool is_embedded,
                              int lanes = 1);

}  // namespace clprobe::numeric

#pragma once

#include "model/value.hpp"

namespace clprobe {

// In the order of their names at every level, so that output does not depend on how a saved
// report was ordered.
Fields sorted(Fields fields);

}  // namespace clprobe

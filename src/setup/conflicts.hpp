#pragma once

#include "setup/inquiry.hpp"

namespace clprobe {

// Loads the drivers together, as an application does, and compares that with each alone. If
// something crashes, hangs or is lost, it names the smallest set that does it. Throws Interrupted.
Results check_together(const Inquiry& inquiry);

}  // namespace clprobe

#pragma once

#include "setup/inquiry.hpp"

namespace clprobe {

// Every check that the settings ask for, from the loader outwards. Throws Interrupted.
Verdicts check_setup(const Inquiry& inquiry);

}  // namespace clprobe

#pragma once

#include "setup/inquiry.hpp"

namespace clprobe {

// Every check that the settings ask for, from the loader outwards. Throws Interrupted.
Results check_setup(const Inquiry& inquiry);

}  // namespace clprobe

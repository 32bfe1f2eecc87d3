#pragma once

#include <string>

namespace clprobe {

// clprobe(1), in roff.
std::string man_page();

}  // namespace clprobe

#pragma once

#include <string_view>

namespace clprobe::watch {

// The recorder's shared library. It is empty on any system but Linux and Windows.
std::string_view recorder_image();

}  // namespace clprobe::watch

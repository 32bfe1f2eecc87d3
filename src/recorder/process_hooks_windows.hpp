#pragma once

#include <atomic>

namespace clprobe::recorder {

inline std::atomic<void (*)(int status)> exit_listener;

}  // namespace clprobe::recorder

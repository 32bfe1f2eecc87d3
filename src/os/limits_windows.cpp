#include "os/limits.hpp"

namespace clprobe::os {

// Windows has no counterpart of ulimit.
std::vector<Limit> limits() { return {}; }

}  // namespace clprobe::os

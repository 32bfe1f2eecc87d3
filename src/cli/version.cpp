#include "cli/version.hpp"

namespace clprobe {

const char* tool_version() { return CLPROBE_VERSION; }

}  // namespace clprobe

#pragma once

namespace clprobe {

const char* tool_version();

}  // namespace clprobe

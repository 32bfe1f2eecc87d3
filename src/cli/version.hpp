#pragma once

#include <string>

namespace clprobe {

const char* tool_version();
// "" if it was built neither from a checkout nor from an archive that git has made.
const char* tool_commit();
// "1.0.0 (commit 0123456789ab)".
std::string version_and_commit();

}  // namespace clprobe

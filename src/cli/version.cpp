#include "cli/version.hpp"

#include "commit.hpp"

namespace clprobe {

const char* tool_version() { return CLPROBE_VERSION; }

const char* tool_commit() { return CLPROBE_COMMIT; }

std::string version_and_commit() {
  const std::string commit = tool_commit();
  return tool_version() + (commit.empty() ? "" : " (commit " + commit + ")");
}

}  // namespace clprobe

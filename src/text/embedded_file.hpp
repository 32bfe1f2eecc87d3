#pragma once

#include <string_view>

namespace clprobe::text {

// A file of the source tree that the build has put into the executable.
struct EmbeddedFile {
  std::string_view name;
  std::string_view content;
};

}  // namespace clprobe::text

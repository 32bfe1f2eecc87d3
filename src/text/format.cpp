#define FMT_HEADER_ONLY
#include "text/format.hpp"

#include <fmt/format.h>

namespace clprobe::text {

std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

}  // namespace clprobe::text

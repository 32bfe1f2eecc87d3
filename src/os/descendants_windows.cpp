#include <system_error>

#include "os/descendants.hpp"

namespace clprobe::os {

InheritedFolder::InheritedFolder() {
  throw std::system_error(std::make_error_code(std::errc::not_supported));
}

InheritedFolder::~InheritedFolder() = default;

std::vector<std::int64_t> heirs_of(const std::string& /*folder*/, std::int64_t /*root*/) {
  return {};
}

}  // namespace clprobe::os

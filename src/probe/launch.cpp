#include "probe/launch.hpp"

#include <cstdint>

#include "text/strings.hpp"

namespace clprobe {

std::size_t Extent::items() const {
  std::size_t product = 1;
  // A test file may give any sizes, and their product must not wrap around to a small one.
  for (const auto size : sizes)
    product = size != 0 && product > SIZE_MAX / size ? SIZE_MAX : product * size;
  return product;
}

std::string Extent::text() const {
  text::Strings each;
  for (const auto size : sizes) each.push_back(std::to_string(size));
  return text::join(each, "x");
}

std::string Range::text() const {
  return global.text() + (local.sizes.empty() ? "" : " in groups of " + local.text()) +
         (offset.sizes.empty() ? "" : " from " + text::replace_all(offset.text(), "x", ","));
}

}  // namespace clprobe

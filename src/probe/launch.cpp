#include "probe/launch.hpp"

#include "text/strings.hpp"

namespace clprobe {

std::size_t Extent::items() const {
  std::size_t product = 1;
  for (const auto size : sizes) product *= size;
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

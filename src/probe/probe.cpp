#include "probe/probe.hpp"

namespace clprobe {

text::Strings KernelSpec::all_parts() const {
  auto all = parts;
  all.push_back(name);
  return all;
}

std::string KernelSpec::text() const {
  if (!source) return {};
  return name.empty() ? source.whole() : source.with_parts(all_parts());
}

std::string KernelSpec::program_key() const {
  if (!source || name.empty()) return {};
  return source.name() + "\n" + options + (newest_standard ? "\nnewest" : "") +
         (caching == Caching::defeated ? "\nuncached" : "");
}

}  // namespace clprobe

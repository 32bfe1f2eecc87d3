#include "probe/probe.hpp"

#include <utility>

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

Probe with_workaround(Probe probe, std::size_t index) {
  auto workaround = probe.workarounds().at(index);
  if (workaround.body) probe.body = std::move(workaround.body);
  if (workaround.kernel.source) probe.kernel = std::move(workaround.kernel);
  return probe;
}

Probe sample_of(Probe probe) {
  auto [body, kernel] = std::exchange(probe.sample, {});
  probe.body = std::move(body);
  probe.kernel = std::move(kernel);
  probe.is_sample = true;
  return probe;
}

}  // namespace clprobe

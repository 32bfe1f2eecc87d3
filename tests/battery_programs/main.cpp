// Reads a device's claims as JSON, and prints the programs that its probes declare.
#include <iostream>
#include <map>

#include "battery.hpp"

namespace {

using namespace clprobe;

bool applies(const Probe& probe, const Claims& claims) {
  try {
    return probe.kernel.source && unmet_need(probe.needs, claims).empty();
  } catch (const ClaimMissing&) {
    return false;
  }
}

Value program_of(const std::vector<const Probe*>& sharers, const Claims& claims) {
  const auto& first = sharers.front()->kernel;
  text::Strings ids;
  text::Strings parts;
  text::Strings options{first.newest_standard ? claims.newest_standard() : "", first.options};
  for (const auto* probe : sharers) {
    ids.push_back(probe->id);
    for (const auto& part : probe->kernel.all_parts()) parts.push_back(part);
    if (!text::has(options, probe->kernel.own_options))
      options.push_back(probe->kernel.own_options);
  }
  return Fields{{"probes", ids},
                {"options", text::trim(text::join(options, " "))},
                {"source", sharers.size() == 1 ? first.text() : first.source.with_parts(parts)}};
}

}  // namespace

int main() {
  const auto info = Value::parse(std::cin).get<Fields>();
  const Claims claims(info);
  const auto catalog = probes::battery();
  std::map<std::string, std::vector<const Probe*>> sharers;
  for (const auto& probe : catalog.probes()) {
    const auto key = probe.kernel.program_key();
    if (applies(probe, claims)) sharers[key.empty() ? probe.id : key].push_back(&probe);
  }
  Values programs;
  for (const auto& entry : sharers) programs.push_back(program_of(entry.second, claims));
  std::cout << Value(programs).dump(-1, ' ', false, Value::error_handler_t::replace) << '\n';
}

#include "host.hpp"

#include "battery.hpp"

namespace clprobe::probes::host {

void add(Catalog& catalog, ProbeInfo info, const std::function<void(Fixture&)>& body) {
  info.id.insert(0, "host.");
  info.family = info.id;
  info.severity = Severity::hazard;
  if (info.spec.empty()) info.spec = spec::api("_platform_model");
  if (!info.kernel.source) info.kernel = steps::scale_spec();
  catalog.add(std::move(info), body);
}

void use_the_compiler(Fixture& test) {
  const auto program = test.build(test.source(), "", Caching::defeated);
  steps::check_scaling(test, test.queue(), test.kernel(program, "scale"));
}

}  // namespace clprobe::probes::host

void clprobe::probes::add_host(Catalog& catalog) {
  host::add_process_state(catalog);
  host::add_signals_and_forks(catalog);
  host::add_growth(catalog);
}

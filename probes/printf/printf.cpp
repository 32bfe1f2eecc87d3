#include "printf.hpp"

#include "battery.hpp"

namespace clprobe::probes {

void printing::add_probe(Catalog& catalog, ProbeInfo info, decltype(Probe::body) body,
                         decltype(Probe::sequel) sequel) {
  if (info.spec.empty()) info.spec = spec::c("printf");
  if (info.advice.empty())
    info.advice = "Store the values in a buffer, and print them on the host.";
  if (!info.trigger) info.trigger = "printf(";
  info.needs.insert(info.needs.begin(), needs::opencl_c(1, 2));
  if (info.controls.empty()) info.after.emplace_back("printf.value");
  catalog.add(std::move(info), std::move(body), std::move(sequel));
}

void add_printf(Catalog& catalog) {
  printing::add_control(catalog);
  printing::add_formats(catalog);
  printing::add_uses(catalog);
  printing::add_other_origins(catalog);
}

}  // namespace clprobe::probes

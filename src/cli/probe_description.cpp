#include "cli/probe_description.hpp"

namespace clprobe {

Fields describe_probe(const Probe& probe) {
  text::Strings needs;
  for (const auto& need : probe.needs) needs.push_back(need.what);
  return {{{"id", probe.id},
           {"summary", probe.summary},
           {"severity", name_of(probe.severity)},
           {"spec", probe.spec},
           {"advice", probe.advice},
           {"needs", needs},
           {"after", probe.after},
           {"deep", probe.deep}}};
}

}  // namespace clprobe

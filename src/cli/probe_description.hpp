#pragma once

#include "model/json.hpp"
#include "model/value.hpp"
#include "probe/catalog.hpp"

namespace clprobe {

// What `probes` and `explain` print as JSON.
Document describe_probe(const Probe& probe);

// docs/probes.md.
std::string probe_reference(const Catalog& catalog);

}  // namespace clprobe

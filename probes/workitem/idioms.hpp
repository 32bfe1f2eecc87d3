#pragma once

#include "probe/catalog.hpp"

namespace clprobe::probes {

// The ways in which real kernels use the work-item functions.
void add_workitem_idioms(Catalog& catalog);

}  // namespace clprobe::probes

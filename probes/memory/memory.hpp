#pragma once

#include "steps.hpp"

namespace clprobe::probes::memory {

void add_transfers(Catalog& catalog);
void add_objects(Catalog& catalog);

}  // namespace clprobe::probes::memory

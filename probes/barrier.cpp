#include "battery.hpp"

namespace clprobe::probes {

void add_barrier(Catalog& /*catalog*/) {}

}  // namespace clprobe::probes

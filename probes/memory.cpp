#include "battery.hpp"

namespace clprobe::probes {

void add_memory(Catalog& /*catalog*/) {}

}  // namespace clprobe::probes

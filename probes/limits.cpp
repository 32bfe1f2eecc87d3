#include "battery.hpp"

namespace clprobe::probes {

void add_limits(Catalog& /*catalog*/) {}

}  // namespace clprobe::probes

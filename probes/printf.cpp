#include "battery.hpp"

namespace clprobe::probes {

void add_printf(Catalog& /*catalog*/) {}

}  // namespace clprobe::probes

#include "battery.hpp"

namespace clprobe::probes {

void add_info(Catalog& /*catalog*/) {}

}  // namespace clprobe::probes

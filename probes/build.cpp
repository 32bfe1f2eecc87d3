#include "battery.hpp"

namespace clprobe::probes {

void add_build(Catalog& /*catalog*/) {}

}  // namespace clprobe::probes

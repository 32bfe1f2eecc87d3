#include "battery.hpp"

namespace clprobe::probes {

void add_spirv(Catalog& /*catalog*/) {}

}  // namespace clprobe::probes

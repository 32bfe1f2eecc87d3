#include "battery.hpp"

namespace clprobe::probes {

void add_workgroup(Catalog& /*catalog*/) {}

}  // namespace clprobe::probes

#include "battery.hpp"

namespace clprobe::probes {

void add_args(Catalog& /*catalog*/) {}

}  // namespace clprobe::probes

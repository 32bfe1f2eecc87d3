#include "battery.hpp"

namespace clprobe::probes {

void add_extensions(Catalog& /*catalog*/) {}

}  // namespace clprobe::probes

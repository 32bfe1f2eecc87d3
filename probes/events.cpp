#include "battery.hpp"

namespace clprobe::probes {

void add_events(Catalog& /*catalog*/) {}

}  // namespace clprobe::probes

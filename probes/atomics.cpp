#include "battery.hpp"

namespace clprobe::probes {

void add_atomics(Catalog& /*catalog*/) {}

}  // namespace clprobe::probes

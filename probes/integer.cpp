#include "battery.hpp"

namespace clprobe::probes {

void add_integer(Catalog& /*catalog*/) {}

}  // namespace clprobe::probes

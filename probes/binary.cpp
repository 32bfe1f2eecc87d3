#include "battery.hpp"

namespace clprobe::probes {

void add_binary(Catalog& /*catalog*/) {}

}  // namespace clprobe::probes

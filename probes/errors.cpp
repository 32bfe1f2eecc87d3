#include "battery.hpp"

namespace clprobe::probes {

void add_errors(Catalog& /*catalog*/) {}

}  // namespace clprobe::probes

#include "battery.hpp"

namespace clprobe::probes {

void add_math(Catalog& /*catalog*/) {}

}  // namespace clprobe::probes

#include "battery.hpp"

namespace clprobe::probes {

void add_subgroups(Catalog& /*catalog*/) {}

}  // namespace clprobe::probes

#include "battery.hpp"

namespace clprobe::probes {

void add_workitem(Catalog& /*catalog*/) {}

}  // namespace clprobe::probes

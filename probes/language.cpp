#include "battery.hpp"

namespace clprobe::probes {

void add_language(Catalog& /*catalog*/) {}

}  // namespace clprobe::probes

#include "battery.hpp"

namespace clprobe::probes {

void add_images(Catalog& /*catalog*/) {}

}  // namespace clprobe::probes

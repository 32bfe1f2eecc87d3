#include "battery.hpp"

namespace clprobe::probes {

void add_svm(Catalog& /*catalog*/) {}

}  // namespace clprobe::probes

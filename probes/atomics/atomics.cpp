#include "atomics.hpp"

#include "battery.hpp"

namespace clprobe::probes {

void add_atomics(Catalog& catalog) {
  atomics::add_controls(catalog);
  atomics::add_integer_operations(catalog);
  atomics::add_float_operations(catalog);
  atomics::add_patterns(catalog);
}

}  // namespace clprobe::probes

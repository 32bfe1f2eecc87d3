#include "memory.hpp"

#include "battery.hpp"

namespace clprobe::probes {

void add_memory(Catalog& catalog) {
  memory::add_transfers(catalog);
  memory::add_objects(catalog);
}

}  // namespace clprobe::probes

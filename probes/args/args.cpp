#include "args.hpp"

#include "battery.hpp"

namespace clprobe::probes {

void add_args(Catalog& catalog) {
  args::add_values(catalog);
  args::add_structs(catalog);
  args::add_pointers(catalog);
  args::add_descriptions(catalog);
}

}  // namespace clprobe::probes

#include "atomics.hpp"

#include "battery.hpp"
#include "calls.hpp"
#include "kernels/atomics.hpp"

namespace clprobe::probes {

void add_atomics(Catalog& catalog) {
  using namespace atomics;
  Programs programs{
      {catalog, "legacy", Generation::legacy,
       float_add_recipes() + std::string(kernels::atomics::patterns.content)},
      {catalog, "c11", Generation::c11, std::string(kernels::atomics::c11_patterns.content)}};
  add_controls(catalog, programs);
  add_integer_operations(programs);
  add_float_operations(catalog, programs);
  atomics::add_patterns(catalog, programs);
  catalog.set_usual_trigger(
      "atomics",
      "atomic_flag_*( > *mem_fence( atomic_work_item_fence( > atomic_init( > atom*_cmpxchg( "
      "atomic_compare_exchange*( > atom*_xchg( atomic_exchange*( > atom*_*(");
}

}  // namespace clprobe::probes

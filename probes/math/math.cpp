#include "math/math.hpp"

#include "battery.hpp"

namespace clprobe::probes {

void add_math(Catalog& catalog) {
  for (const auto& type : numeric::float_types) {
    const auto simple = numeric::float_program(catalog, "basics", type);
    const auto with_pointers = numeric::float_program(catalog, "pointers", type);
    numeric::Suite basics(simple, "basics");
    numeric::add_float_controls(basics, type);
    numeric::add_float_functions(catalog, basics, with_pointers, type);
    numeric::add_float_constants(basics, type);
    numeric::add_geometry(simple, type);
    numeric::add_float_conversions(simple, type);
    if (type != numeric::f16) numeric::add_half_storage(with_pointers, type);
  }
  catalog.diagnose_with("math", numeric::diagnose_math);
}

}  // namespace clprobe::probes

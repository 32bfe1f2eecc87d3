#include "math/math.hpp"

#include "battery.hpp"

namespace clprobe::probes {

void add_math(Catalog& catalog) {
  for (const auto& type : numeric::float_types) {
    auto basics = numeric::float_suite(catalog, "basics", type);
    numeric::add_float_controls(basics, type);
    numeric::add_float_functions(catalog, basics, type);
    numeric::add_float_constants(basics, type);
    numeric::add_geometry(catalog, type);
    numeric::add_float_conversions(catalog, type);
  }
  catalog.diagnose_with("math", numeric::diagnose_math);
}

}  // namespace clprobe::probes

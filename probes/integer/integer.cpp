#include "integer/integer.hpp"
#include "battery.hpp"

namespace clprobe::probes {

void add_integer(Catalog& catalog) {
  numeric::add_integer_operations(catalog);
  numeric::add_integer_conversions(catalog);
  numeric::add_integer_corners(catalog);
}

}  // namespace clprobe::probes

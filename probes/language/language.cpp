#include "language.hpp"

#include <algorithm>
#include <bit>

#include "battery.hpp"
#include "kernels/language.hpp"

namespace clprobe::probes {

std::size_t language::group_size(Fixture& test, const Kernel& kernel) {
  return std::bit_floor(std::min<std::size_t>(test.group_limit(kernel), 16));
}

Source language::basic_source() {
  static const auto source =
      Source::joined("language/basics", {kernels::language::checks, kernels::language::types,
                                         kernels::language::vectors, kernels::language::flow});
  return source;
}

void add_language(Catalog& catalog) {
  language::add_expressions(catalog);
  language::add_control_flow(catalog);
  language::add_transfers(catalog);
  language::add_shared_state(catalog);
}

}  // namespace clprobe::probes

#include "language.hpp"

#include <algorithm>
#include <bit>

#include "battery.hpp"
#include "kernels/language.hpp"

namespace clprobe::probes {

std::size_t language::group_size(Rig& rig, const Kernel& kernel) {
  return std::bit_floor(std::min<std::size_t>(rig.group_limit(kernel), 16));
}

cl_int language::own_choice(const Rig& rig) {
  constexpr std::string_view test = "choice == ";
  const auto source = rig.source();
  if (text::count(source, test) != 1) throw std::logic_error("the probe has no choice of its own");
  return std::stoi(source.substr(source.find(test) + test.size()));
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

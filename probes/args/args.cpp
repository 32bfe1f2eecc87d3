#include "args.hpp"

#include "battery.hpp"
#include "kernels/args.hpp"

namespace clprobe::probes {

KernelSpec args::shared_kernel(std::string name, text::Strings parts) {
  static const auto source = [] {
    std::vector<Source> pieces{kernels::args::values, kernels::args::pointers,
                               kernels::args::structs};
    for (const auto* type : {"char", "short", "int", "long", "float", "double", "half"}) {
      pieces.push_back(Source(kernels::args::vectors).replacing({{"TYPE", type}}));
    }
    return Source::joined("args/shared", pieces);
  }();
  return {source, std::move(name), std::move(parts)};
}

void add_args(Catalog& catalog) {
  args::add_values(catalog);
  args::add_pointers(catalog);
  args::add_structs(catalog);
  args::add_descriptions(catalog);
}

}  // namespace clprobe::probes

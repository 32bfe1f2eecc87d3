#include "battery.hpp"
#include "info/answers.hpp"

namespace clprobe::probes {

void add_info(Catalog& catalog) {
  info::add_queries(catalog);
  info::add_versions(catalog);
  info::add_minimums(catalog);
  info::add_capabilities(catalog);
  info::add_features(catalog);
}

}  // namespace clprobe::probes

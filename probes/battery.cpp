#include "battery.hpp"

namespace clprobe::probes {

Catalog battery() {
  Catalog catalog;
  add_smoke(catalog);
  add_info(catalog);
  add_workitem(catalog);
  add_workgroup(catalog);
  add_barrier(catalog);
  add_atomics(catalog);
  add_printf(catalog);
  add_build(catalog);
  add_extensions(catalog);
  add_binary(catalog);
  add_args(catalog);
  add_language(catalog);
  add_integer(catalog);
  add_math(catalog);
  add_limits(catalog);
  add_memory(catalog);
  add_events(catalog);
  add_errors(catalog);
  add_images(catalog);
  add_subgroups(catalog);
  add_svm(catalog);
  add_spirv(catalog);
  return catalog;
}

}  // namespace clprobe::probes

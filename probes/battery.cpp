#include "battery.hpp"

#include "probe_file/built_in.hpp"
#include "test_files.hpp"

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
  add_algorithms(catalog);
  add_ordering(catalog);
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
  add_threads(catalog);
  add_host(catalog);
  add_devices(catalog);
  add_errors(catalog);
  add_images(catalog);
  add_subgroups(catalog);
  add_svm(catalog);
  add_spirv(catalog);
  for (const auto files : kernels::test_files_by_area)
    probe_file::add_built_in_files(catalog, files);
  catalog.group_by_area();

  catalog.set_cost(Cost::long_build, {"integer.", "math."});
  catalog.set_cost(Cost::sleep, {"events.callback.failure", "events.failure.earlier.write",
                                 "events.failure.callback", "host.fork.after-listing"});
  catalog.set_cost(Cost::second_context, {"binary.other-context", "memory.destructor.context"});
  // Each of these crashes some real driver.
  catalog.set_cost(Cost::crash,
                   {"barrier.control-flow.group-of-one", "binary.damaged.truncated",
                    "binary.link.printf", "build.bad-option.bare-define", "events.legacy-wait",
                    "events.inside-callback.release-user-event", "host.signals.children-ignored",
                    "language.swizzle.half-of-three", "limits.kernel-name", "limits.local-excess",
                    "limits.private.array", "memory.sub-buffer.rect-copy", "printf.linked"});
  return catalog;
}

}  // namespace clprobe::probes

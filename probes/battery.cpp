#include "battery.hpp"

#include "launch/built_in.hpp"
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
  rate_impacts(catalog);
  add_stand_ins(catalog);
  for (const auto files : kernels::test_files_by_area) launch::add_built_in_files(catalog, files);
  name_representatives(catalog);
  catalog.group_by_area();

  const auto set_cost = [&](Cost cost, const char* globs) {
    catalog.amend(text::words(globs), [=](Probe& probe) { probe.cost = cost; });
  };
  set_cost(Cost::long_build, "integer.* math.*");
  set_cost(Cost::sleep,
           "events.callback.failure events.failure.earlier.write events.failure.callback "
           "host.fork.after-listing");
  set_cost(Cost::second_context,
           "binary.other-context memory.destructor.context events.lifetime.context "
           "errors.context.*");
  // Each of these crashes some real driver.
  set_cost(Cost::crash,
           "barrier.control-flow.group-of-one binary.damaged.truncated binary.link.printf "
           "build.bad-option.bare-define events.legacy-wait language.swizzle.half-of-three "
           "events.inside-callback.release-user-event host.signals.children-ignored "
           "limits.kernel-name limits.local-excess limits.private.array "
           "events.failure.at-once memory.sub-buffer.rect-copy printf.linked");
  // One real driver hangs on it, for as long as it is given.
  catalog.amend({"barrier.control-flow.fall-through"},
                [](Probe& probe) { probe.deep = probe.may_hang_a_gpu = true; });
  // A compiler can go wrong on each shape of control flow, and each option, for a reason of its
  // own.
  catalog.amend({"barrier.control-flow.*", "barrier.loop.*", "barrier.call.*", "build.option.*"},
                [](Probe& probe) { probe.stands_alone = true; });
  return catalog;
}

}  // namespace clprobe::probes

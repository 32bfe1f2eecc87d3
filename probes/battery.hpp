#pragma once

#include "probe/catalog.hpp"

namespace clprobe::probes {

// The trigger of a probe that is about the most unusual place in which its kernel has a barrier.
inline constexpr const char* place_of_barrier =
    "barrier-in-doubling-loop > barrier-in-branch-in-loop > barrier-in-switch > barrier-in-loop > "
    "barrier-in-nested-branch > barrier-in-branch > barrier( work_group_barrier(";

// All the built-in probes.
Catalog battery();

void add_smoke(Catalog& catalog);
void add_info(Catalog& catalog);
void add_workitem(Catalog& catalog);
void add_workgroup(Catalog& catalog);
void add_barrier(Catalog& catalog);
void add_atomics(Catalog& catalog);
void add_printf(Catalog& catalog);
void add_algorithms(Catalog& catalog);
void add_ordering(Catalog& catalog);
void add_build(Catalog& catalog);
void add_extensions(Catalog& catalog);
void add_binary(Catalog& catalog);
void add_args(Catalog& catalog);
void add_language(Catalog& catalog);
void add_integer(Catalog& catalog);
void add_math(Catalog& catalog);
void add_limits(Catalog& catalog);
void add_memory(Catalog& catalog);
void add_events(Catalog& catalog);
void add_threads(Catalog& catalog);
void add_host(Catalog& catalog);
void add_devices(Catalog& catalog);
void add_errors(Catalog& catalog);
void add_images(Catalog& catalog);
void add_subgroups(Catalog& catalog);
void add_svm(Catalog& catalog);
void add_spirv(Catalog& catalog);

// For the probes of all the above.
void rate_impacts(Catalog& catalog);
void add_stand_ins(Catalog& catalog);
void name_representatives(Catalog& catalog);

}  // namespace clprobe::probes

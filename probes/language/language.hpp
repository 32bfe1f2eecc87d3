#pragma once

#include "probe/kit.hpp"

namespace clprobe::probes::language {

// The largest power of two, up to 16, that the kernel's groups can have.
std::size_t group_size(Rig& rig, const Kernel& kernel);
// The N of the one "choice == N" in the probe's own source.
cl_int own_choice(const Rig& rig);

// The types, the vectors and the control flow, whose probes share a program.
Source basic_source();

void add_expressions(Catalog& catalog);
void add_control_flow(Catalog& catalog);
void add_transfers(Catalog& catalog);
void add_shared_state(Catalog& catalog);

}  // namespace clprobe::probes::language

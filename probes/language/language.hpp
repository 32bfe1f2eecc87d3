#pragma once

#include "probe/kit.hpp"

namespace clprobe::probes::language {

// The largest power of two, up to 16, that the kernel's groups can have.
std::size_t group_size(Fixture& test, const Kernel& kernel);

// The types, the vectors and the control flow, whose probes share a program.
Source basic_source();

void add_expressions(Catalog& catalog);
void add_control_flow(Catalog& catalog);
void add_transfers(Catalog& catalog);
void add_shared_state(Catalog& catalog);

}  // namespace clprobe::probes::language

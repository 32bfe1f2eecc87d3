#pragma once

#include "steps.hpp"

// What a driver does to the process that has loaded it, and what it needs of that process.
namespace clprobe::probes::host {

// Adds "host." to the id, and makes it a hazard with the scaling kernel unless there is another.
void add(Catalog& catalog, ProbeInfo info, const std::function<void(Fixture&)>& body);
// Compiles a kernel, and runs it.
void use_the_compiler(Fixture& test);

void add_process_state(Catalog& catalog);
void add_signals_and_forks(Catalog& catalog);
void add_growth(Catalog& catalog);

}  // namespace clprobe::probes::host

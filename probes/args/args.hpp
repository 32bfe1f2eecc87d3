#pragma once

#include "probe/kit.hpp"

namespace clprobe::probes::args {

// One work-item.
inline Range solo() { return {.global = 1, .local = 1}; }

// A kernel of the program that the area shares.
KernelSpec shared_kernel(std::string name, text::Strings parts = {});

void add_values(Catalog& catalog);
void add_structs(Catalog& catalog);
void add_pointers(Catalog& catalog);
void add_descriptions(Catalog& catalog);

}  // namespace clprobe::probes::args

#pragma once

#include "probe/catalog.hpp"

namespace clprobe::probes::building {

// The plain test of options, which blocks the probes that would fail with it.
inline constexpr const char* define_control = "build.define.value";

void add_defines(Catalog& catalog);
void add_whitespace(Catalog& catalog);
void add_includes(Catalog& catalog);
void add_options(Catalog& catalog);
void add_standards(Catalog& catalog);
void add_macros(Catalog& catalog);
void add_diagnostics(Catalog& catalog);
void add_sources(Catalog& catalog);
void add_program_objects(Catalog& catalog);

}  // namespace clprobe::probes::building

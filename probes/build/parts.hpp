#pragma once

#include "probe/catalog.hpp"

namespace clprobe::probes::building {

// The plain test of options, which blocks the probes that would fail with it.
inline constexpr const char* define_control = "build.define.value";

// What settings.cl asks for.
inline constexpr const char* good_settings = "-D BLOCK_SIZE=16 -D BINS=8";

// A kernel of the program for all that is harmless to others and builds on every known driver.
// Check it with check_build() or Fixture::shared_or_alone().
KernelSpec in_common_program(const std::string& kernel, const text::Strings& parts = {},
                             const std::string& own_options = "");

// Some compilers take a stray word in the options for a second source, and damage their heap. In a
// fresh process that ends the same way every time, where a used one may hang instead.
inline ProbeInfo in_a_fresh_process(ProbeInfo info) {
  info.isolation = Isolation::ends_process;
  info.after.emplace_back("smoke.clean-exit");
  return info;
}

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

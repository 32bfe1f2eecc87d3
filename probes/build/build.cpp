// From source text and options to a program.
#include "battery.hpp"
#include "build/parts.hpp"

namespace clprobe::probes {

void add_build(Catalog& catalog) {
  building::add_defines(catalog);
  building::add_whitespace(catalog);
  building::add_includes(catalog);
  building::add_options(catalog);
  building::add_standards(catalog);
  building::add_macros(catalog);
  building::add_diagnostics(catalog);
  building::add_sources(catalog);
  building::add_program_objects(catalog);
}

}  // namespace clprobe::probes

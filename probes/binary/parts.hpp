#pragma once

#include "build/support.hpp"

namespace clprobe::probes::binaries {

inline constexpr const char* round_trip_control = "binary.round-trip";
inline constexpr const char* one_object = "binary.link.one-object";

Host<std::size_t> binary_size(Fixture& test, const Program& program);
// `expected` is a constant such as NAMED(CL_PROGRAM_BINARY_TYPE_LIBRARY).
void expect_binary_type(Fixture& test, const Program& program, Named expected,
                        const std::string& what);

// Names and contents.
using Headers = std::vector<std::pair<const char*, const char*>>;

Program compiled(Fixture& test, std::string_view source, const std::string& options = "",
                 const Headers& headers = {}, const char* what = "compiling an object");
Tried<Program> try_link(Fixture& test, const std::vector<Operand>& inputs,
                        const char* options = "");
// `what` completes "linking ...".
Program linked(Fixture& test, const std::vector<Operand>& inputs, const std::string& what,
               const char* options = "");
// Adds a probe that needs a working linker, and fills in what it leaves open.
void add_step(Catalog& catalog, ProbeInfo info, decltype(Probe::body) body);

void add_reloading(Catalog& catalog);
void add_damage(Catalog& catalog);
void add_caches(Catalog& catalog);
void add_linking(Catalog& catalog);
void add_headers(Catalog& catalog);

}  // namespace clprobe::probes::binaries

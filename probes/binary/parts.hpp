#pragma once

#include "build/support.hpp"

namespace clprobe::probes::binaries {

inline constexpr const char* round_trip_control = "binary.round-trip";

Host<std::size_t> binary_size(Rig& rig, const Program& program);
// `expected` is a constant such as NAMED(CL_PROGRAM_BINARY_TYPE_LIBRARY).
void expect_binary_type(Rig& rig, const Program& program, Named expected, const std::string& what);

void add_reloading(Catalog& catalog);
void add_damage(Catalog& catalog);
void add_caches(Catalog& catalog);
void add_linking(Catalog& catalog);

}  // namespace clprobe::probes::binaries

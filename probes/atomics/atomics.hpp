#pragma once

#include "probe/kit.hpp"

namespace clprobe::probes::atomics {

// The kernels' local arrays have this many elements.
inline constexpr std::size_t largest_group = 64;

inline constexpr const char* spaces[] = {"global", "local"};

// The plain cases of the two generations of atomic functions.
void add_controls(Catalog& catalog);
void add_integer_operations(Catalog& catalog);
void add_float_operations(Catalog& catalog);
void add_patterns(Catalog& catalog);

}  // namespace clprobe::probes::atomics

#pragma once

#include "probe/kit.hpp"

namespace clprobe::probes::atomics {

// The kernels' local arrays have this many elements.
inline constexpr std::size_t largest_group = 64;

inline constexpr const char* spaces[] = {"global", "local"};

struct Programs;

// The plain cases of the two generations of atomic functions.
void add_controls(Catalog& catalog, const Programs& programs);
void add_integer_operations(Programs& programs);
void add_float_operations(Catalog& catalog, Programs& programs);
void add_patterns(Catalog& catalog, const Programs& programs);

// Functions that add floats in a loop of integer atomics, each in a section of its name.
std::string float_add_recipes();

}  // namespace clprobe::probes::atomics

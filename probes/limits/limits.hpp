#pragma once

#include "probe/kit.hpp"

// Whether each limit that a device advertises can really be used.
namespace clprobe::probes {

// A kernel of the program that the area shares.
KernelSpec limits_kernel(const char* name);
// One that crashes drivers, or whose words in capitals are filled in. Only its own probes share its
// program, so the driver's cache has that when a crash is confirmed.
KernelSpec separate_limits_kernel(const char* name);

// The probe's source, with this number of 32-bit words filled in.
std::string sized_source(const Fixture& test, std::size_t words);
// The number of 32-bit words in a limit that is given in bytes.
std::size_t claimed_words(const Fixture& test, const char* property);

void add_local_memory_limits(Catalog& catalog);
void add_parameter_limits(Catalog& catalog);

}  // namespace clprobe::probes

#pragma once

#include "probe/kit.hpp"

// Whether each limit that a device advertises can really be used.
namespace clprobe::probes {

// The probe's source, with this number of 32-bit words filled in.
std::string sized_source(const Rig& rig, std::size_t words);
// The number of 32-bit words in a limit that is given in bytes.
std::size_t claimed_words(const Rig& rig, const char* property);

void add_local_memory_limits(Catalog& catalog);
void add_parameter_limits(Catalog& catalog);

}  // namespace clprobe::probes

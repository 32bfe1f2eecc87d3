#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace clprobe::probes {

// Assembles the little of SPIR-V's usual text form that the probes need, as version 1.`minor`.
// Instructions are sorted into the parts of a module, so a declaration can stand where it is used.
// Throws std::logic_error for a word that it does not know.
std::vector<std::uint32_t> assemble_spirv(std::string_view assembly, unsigned minor = 0);

}  // namespace clprobe::probes

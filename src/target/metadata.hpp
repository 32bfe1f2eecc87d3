#pragma once

#include "target/compiler.hpp"

// Reads what the compilers write. What is not understood is left out.
namespace clprobe::target {

std::vector<KernelResources> kernels_in_amd_assembly(std::string_view assembly);
text::Strings undefined_in_amd_assembly(std::string_view assembly);

// The binary is in the format "zebin". Only the log counts spills.
std::vector<KernelResources> kernels_in_intel_binary(std::string_view binary, std::string_view log);
text::Strings undefined_in_intel_binary(std::string_view binary);

}  // namespace clprobe::target

#pragma once

#include "kernel_source/spirv_module.hpp"
#include "kernel_source/struct_layout.hpp"
#include "kernel_source/traits.hpp"

// What the experiments take from the source of other kernels, for those in SPIR-V. The modules are
// those of one program.
namespace clprobe::kernel_source {

struct SpirvParameter {
  std::string name;
  // Of its value, or of what it points to: either a name such as "float4", or a struct's layout.
  std::string type;
  std::optional<TypeLayout> layout;
};

std::vector<SpirvParameter> parameters_of(const std::vector<SpirvModule>& modules,
                                          std::string_view kernel);

// Where it cannot tell, it holds back blame.
Traits traits_of(const std::vector<SpirvModule>& modules, std::string_view kernel);

// Whether an instruction allows large errors.
bool has_fast_math(const std::vector<SpirvModule>& modules);

// Each result that may be rounded moves by about `step` times its size.
std::string nudged(const SpirvModule& module, double step);

}  // namespace clprobe::kernel_source

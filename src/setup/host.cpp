#include "setup/host.hpp"

#include <array>

#include "os/inspection.hpp"
#include "os/system.hpp"
#include "setup/environment.hpp"

namespace clprobe {
namespace {

// Nothing else of the environment reaches a report.
constexpr std::array reported_variables{"OCL_ICD_VENDORS",
                                        "OCL_ICD_FILENAMES",
                                        "OCL_ICD_PLATFORM_SORT",
                                        "OCL_ICD_DEFAULT_PLATFORM",
                                        "OCL_ICD_ASSUME_ICD_EXTENSION",
                                        "OPENCL_VENDOR_PATH",
                                        "OPENCL_LAYERS",
                                        "OPENCL_LAYER_PATH",
                                        "LD_LIBRARY_PATH",
                                        "LD_PRELOAD",
                                        "DYLD_LIBRARY_PATH",
                                        "DYLD_INSERT_LIBRARIES",
                                        "CONDA_PREFIX",
                                        "POCL_DEVICES",
                                        "POCL_CACHE_DIR",
                                        "POCL_KERNEL_CACHE",
                                        "POCL_WORK_GROUP_METHOD",
                                        "POCL_MAX_WORK_GROUP_SIZE",
                                        "POCL_MEMORY_LIMIT",
                                        "POCL_EXTRA_BUILD_FLAGS",
                                        "POCL_LLVM_CPU_NAME",
                                        "RUSTICL_ENABLE",
                                        "RUSTICL_FEATURES",
                                        "RUSTICL_DEVICE_TYPE",
                                        "RUSTICL_CL_VERSION",
                                        "LP_CL",
                                        "CLOVER_DEVICE_VERSION_OVERRIDE",
                                        "CLOVER_EXTRA_BUILD_OPTIONS",
                                        "MESA_SHADER_CACHE_DISABLE",
                                        "CUDA_VISIBLE_DEVICES",
                                        "CUDA_CACHE_DISABLE",
                                        "NVIDIA_VISIBLE_DEVICES",
                                        "NVIDIA_DRIVER_CAPABILITIES",
                                        "GPU_DEVICE_ORDINAL",
                                        "ROCR_VISIBLE_DEVICES",
                                        "HSA_OVERRIDE_GFX_VERSION",
                                        "GPU_MAX_ALLOC_PERCENT",
                                        "AMD_OCL_BUILD_OPTIONS",
                                        "AMD_OCL_BUILD_OPTIONS_APPEND",
                                        "CL_CONFIG_CPU_TARGET_ARCH",
                                        "CL_CONFIG_USE_VECTORIZER",
                                        "OverrideDefaultFP64Settings",
                                        "IGC_EnableDPEmulation",
                                        "OCLGRIND_DATA_RACES",
                                        "OCLGRIND_UNINITIALIZED",
                                        "OCLGRIND_MAX_WGSIZE"};

Fields describe_loader(const LoaderFacts& loader) {
  return {{"path", loader.path},
          {"name", loader.name},
          {"vendor", loader.vendor},
          {"version", loader.version},
          {"opencl_version", loader.opencl_version},
          {"folder", loader.vendors_folder},
          {"honours", loader.variables}};
}

}  // namespace

Fields describe_host(const LoaderFacts& loader) {
  const auto system = os::system_facts();
  Fields host{{"os", system.name},
              {"kernel", system.kernel},
              {"architecture", system.architecture},
              {"cpu", system.cpu},
              {"cores", os::core_count()}};
  if (!loader.path.empty()) host["loader"] = describe_loader(loader);
  Fields environment;
  for (const auto* name : reported_variables) {
    if (os::environment_variable(name)) environment[name] = shown_variable(name);
  }
  host["environment"] = std::move(environment);
  return host;
}

}  // namespace clprobe

#include "opencl/properties.hpp"

#include <limits>

namespace clprobe {
namespace {

using namespace decode;

constexpr Version never = std::numeric_limits<Version>::max();

std::vector<Property> make_device_properties() {
  const auto device_type = bit_field({NAMED(CL_DEVICE_TYPE_CPU), NAMED(CL_DEVICE_TYPE_GPU),
                                      NAMED(CL_DEVICE_TYPE_ACCELERATOR),
                                      NAMED(CL_DEVICE_TYPE_CUSTOM), NAMED(CL_DEVICE_TYPE_DEFAULT)});
  const auto fp_config =
      bit_field({NAMED(CL_FP_DENORM), NAMED(CL_FP_INF_NAN), NAMED(CL_FP_ROUND_TO_NEAREST),
                 NAMED(CL_FP_ROUND_TO_ZERO), NAMED(CL_FP_ROUND_TO_INF), NAMED(CL_FP_FMA),
                 NAMED(CL_FP_SOFT_FLOAT), NAMED(CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)});
  const auto atomics =
      bit_field({NAMED(CL_DEVICE_ATOMIC_ORDER_RELAXED), NAMED(CL_DEVICE_ATOMIC_ORDER_ACQ_REL),
                 NAMED(CL_DEVICE_ATOMIC_ORDER_SEQ_CST), NAMED(CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM),
                 NAMED(CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP), NAMED(CL_DEVICE_ATOMIC_SCOPE_DEVICE),
                 NAMED(CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES)});
  const auto fp_atomics = bit_field({{1 << 0, "CL_DEVICE_GLOBAL_FP_ATOMIC_LOAD_STORE_EXT"},
                                     {1 << 1, "CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT"},
                                     {1 << 2, "CL_DEVICE_GLOBAL_FP_ATOMIC_MIN_MAX_EXT"},
                                     {1 << 16, "CL_DEVICE_LOCAL_FP_ATOMIC_LOAD_STORE_EXT"},
                                     {1 << 17, "CL_DEVICE_LOCAL_FP_ATOMIC_ADD_EXT"},
                                     {1 << 18, "CL_DEVICE_LOCAL_FP_ATOMIC_MIN_MAX_EXT"}});
  return {
      {NAMED(CL_DEVICE_NAME), string},
      {NAMED(CL_DEVICE_VERSION), string},
      {NAMED(CL_DRIVER_VERSION), string},
      {NAMED(CL_DEVICE_TYPE), device_type},
      {NAMED(CL_DEVICE_VENDOR), string},
      {NAMED(CL_DEVICE_PROFILE), string},
      {NAMED(CL_DEVICE_EXTENSIONS), string},
      {NAMED(CL_DEVICE_AVAILABLE), boolean},
      {NAMED(CL_DEVICE_COMPILER_AVAILABLE), boolean},
      {NAMED(CL_DEVICE_ENDIAN_LITTLE), boolean},
      {NAMED(CL_DEVICE_ERROR_CORRECTION_SUPPORT), boolean},
      {NAMED(CL_DEVICE_IMAGE_SUPPORT), boolean},
      {NAMED(CL_DEVICE_VENDOR_ID), number},
      {NAMED(CL_DEVICE_MAX_COMPUTE_UNITS), number},
      {NAMED(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS), number},
      {NAMED(CL_DEVICE_MAX_WORK_GROUP_SIZE), number},
      {NAMED(CL_DEVICE_ADDRESS_BITS), number},
      {NAMED(CL_DEVICE_MAX_MEM_ALLOC_SIZE), number},
      {NAMED(CL_DEVICE_GLOBAL_MEM_SIZE), number},
      {NAMED(CL_DEVICE_LOCAL_MEM_SIZE), number},
      {NAMED(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE), number},
      {NAMED(CL_DEVICE_MAX_CONSTANT_ARGS), number},
      {NAMED(CL_DEVICE_MAX_PARAMETER_SIZE), number},
      {NAMED(CL_DEVICE_MEM_BASE_ADDR_ALIGN), number},
      {NAMED(CL_DEVICE_PROFILING_TIMER_RESOLUTION), number},
      {NAMED(CL_DEVICE_MAX_SAMPLERS), number},
      {NAMED(CL_DEVICE_MAX_READ_IMAGE_ARGS), number},
      {NAMED(CL_DEVICE_MAX_WRITE_IMAGE_ARGS), number},
      {NAMED(CL_DEVICE_IMAGE2D_MAX_WIDTH), number},
      {NAMED(CL_DEVICE_IMAGE2D_MAX_HEIGHT), number},
      {NAMED(CL_DEVICE_IMAGE3D_MAX_WIDTH), number},
      {NAMED(CL_DEVICE_IMAGE3D_MAX_HEIGHT), number},
      {NAMED(CL_DEVICE_IMAGE3D_MAX_DEPTH), number},
      {NAMED(CL_DEVICE_MAX_WORK_ITEM_SIZES), sizes},
      {NAMED(CL_DEVICE_SINGLE_FP_CONFIG), fp_config},
      {NAMED(CL_DEVICE_DOUBLE_FP_CONFIG), fp_config, 120, "cl_khr_fp64"},
      {{0x1033, "CL_DEVICE_HALF_FP_CONFIG"}, fp_config, never, "cl_khr_fp16"},
      {NAMED(CL_DEVICE_LOCAL_MEM_TYPE),
       one_of({NAMED(CL_NONE), NAMED(CL_LOCAL), NAMED(CL_GLOBAL)})},
      {NAMED(CL_DEVICE_EXECUTION_CAPABILITIES),
       bit_field({NAMED(CL_EXEC_KERNEL), NAMED(CL_EXEC_NATIVE_KERNEL)})},
      {NAMED(CL_DEVICE_QUEUE_PROPERTIES), bit_field({NAMED(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
                                                     NAMED(CL_QUEUE_PROFILING_ENABLE)})},
      {NAMED(CL_DEVICE_OPENCL_C_VERSION), string, 110},
      {NAMED(CL_DEVICE_LINKER_AVAILABLE), boolean, 120},
      {NAMED(CL_DEVICE_PRINTF_BUFFER_SIZE), number, 120},
      {NAMED(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE), number, 120},
      {NAMED(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE), number, 120},
      {NAMED(CL_DEVICE_PARTITION_MAX_SUB_DEVICES), number, 120},
      {NAMED(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS), number, 200},
      {NAMED(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE), number, 200},
      {NAMED(CL_DEVICE_IMAGE_PITCH_ALIGNMENT), number, 200},
      {NAMED(CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT), number, 200},
      {NAMED(CL_DEVICE_SVM_CAPABILITIES),
       bit_field({NAMED(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER), NAMED(CL_DEVICE_SVM_FINE_GRAIN_BUFFER),
                  NAMED(CL_DEVICE_SVM_FINE_GRAIN_SYSTEM), NAMED(CL_DEVICE_SVM_ATOMICS)}),
       200},
      {NAMED(CL_DEVICE_IL_VERSION), string, 210, "cl_khr_il_program"},
      {NAMED(CL_DEVICE_MAX_NUM_SUB_GROUPS), number, 210},
      {NAMED(CL_DEVICE_NUMERIC_VERSION), packed_version, 300},
      {NAMED(CL_DEVICE_OPENCL_C_ALL_VERSIONS), names_with_versions, 300},
      {NAMED(CL_DEVICE_OPENCL_C_FEATURES), names_with_versions, 300},
      {NAMED(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES), atomics, 300},
      {NAMED(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES), atomics, 300},
      {NAMED(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT), boolean, 300},
      {NAMED(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT), boolean, 300},
      {NAMED(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT), boolean, 300},
      {NAMED(CL_DEVICE_PIPE_SUPPORT), boolean, 300},
      {{0x4231, "CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT"},
       fp_atomics,
       never,
       "cl_ext_float_atomics"},
      {{0x4232, "CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT"},
       fp_atomics,
       never,
       "cl_ext_float_atomics"},
      {{0x4233, "CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT"},
       fp_atomics,
       never,
       "cl_ext_float_atomics"},
  };
}

}  // namespace

const std::vector<Property>& platform_properties() {
  static const std::vector<Property> properties{
      {NAMED(CL_PLATFORM_NAME), string},       {NAMED(CL_PLATFORM_VERSION), string},
      {NAMED(CL_PLATFORM_VENDOR), string},     {NAMED(CL_PLATFORM_PROFILE), string},
      {NAMED(CL_PLATFORM_EXTENSIONS), string},
  };
  return properties;
}

const std::vector<Property>& device_properties() {
  static const auto properties = make_device_properties();
  return properties;
}

}  // namespace clprobe

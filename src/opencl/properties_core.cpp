// The properties of OpenCL 1.0 to 3.0.
#include "opencl/property_tables.hpp"

namespace clprobe::property_tables {
namespace {

using namespace decode;
using enum Unit;

constexpr const char* versioning = "cl_khr_extended_versioning";

std::vector<Property> identity() {
  const auto type = bit_field({NAMED(CL_DEVICE_TYPE_CPU), NAMED(CL_DEVICE_TYPE_GPU),
                               NAMED(CL_DEVICE_TYPE_ACCELERATOR), NAMED(CL_DEVICE_TYPE_CUSTOM),
                               NAMED(CL_DEVICE_TYPE_DEFAULT)});
  return {
      {NAMED(CL_DEVICE_NAME), string},
      {NAMED(CL_DEVICE_VERSION), string},
      {NAMED(CL_DRIVER_VERSION), string},
      {NAMED(CL_DEVICE_TYPE), type},
      {NAMED(CL_DEVICE_VENDOR), string},
      {NAMED(CL_DEVICE_VENDOR_ID), number, id},
      {NAMED(CL_DEVICE_PROFILE), string},
      {NAMED(CL_DEVICE_AVAILABLE), boolean},
      {NAMED(CL_DEVICE_EXTENSIONS), string, words},
      {NAMED(CL_DEVICE_EXTENSIONS_WITH_VERSION), names_with_versions, none, 300, versioning},
      {NAMED(CL_DEVICE_NUMERIC_VERSION), packed_version, none, 300, versioning},
      {NAMED(CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED), string, none, 300},
  };
}

std::vector<Property> compiler() {
  return {
      {NAMED(CL_DEVICE_COMPILER_AVAILABLE), boolean},
      {NAMED(CL_DEVICE_LINKER_AVAILABLE), boolean, none, 120},
      {NAMED(CL_DEVICE_OPENCL_C_VERSION), string, none, 110},
      {NAMED(CL_DEVICE_OPENCL_C_ALL_VERSIONS), names_with_versions, none, 300},
      {NAMED(CL_DEVICE_OPENCL_C_FEATURES), names_with_versions, none, 300},
      {NAMED(CL_DEVICE_IL_VERSION), string, words, 210, "cl_khr_il_program"},
      {NAMED(CL_DEVICE_ILS_WITH_VERSION), names_with_versions, none, 300, versioning},
      {NAMED(CL_DEVICE_BUILT_IN_KERNELS), string, words, 120},
      {NAMED(CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION), names_with_versions, none, 300, versioning},
      {NAMED(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT), boolean, none, 300},
      {NAMED(CL_DEVICE_MAX_PARAMETER_SIZE), number, bytes},
      {NAMED(CL_DEVICE_PRINTF_BUFFER_SIZE), number, bytes, 120},
  };
}

std::vector<Property> execution() {
  const auto partitions = constants(sizeof(cl_device_partition_property),
                                    {NAMED(CL_DEVICE_PARTITION_EQUALLY),
                                     NAMED(CL_DEVICE_PARTITION_BY_COUNTS),
                                     NAMED(CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN),
                                     {0x4052, "CL_DEVICE_PARTITION_BY_NAMES_INTEL"}});
  const auto domains = bit_field(
      {NAMED(CL_DEVICE_AFFINITY_DOMAIN_NUMA), NAMED(CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE),
       NAMED(CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE), NAMED(CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE),
       NAMED(CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE),
       NAMED(CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE)});
  return {
      {NAMED(CL_DEVICE_MAX_COMPUTE_UNITS), number},
      {NAMED(CL_DEVICE_MAX_CLOCK_FREQUENCY), number, megahertz},
      {NAMED(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS), number},
      {NAMED(CL_DEVICE_MAX_WORK_ITEM_SIZES), sizes},
      {NAMED(CL_DEVICE_MAX_WORK_GROUP_SIZE), number},
      {NAMED(CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE), number, none, 300},
      {NAMED(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT), boolean, none, 300},
      {NAMED(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT), boolean, none, 300},
      {NAMED(CL_DEVICE_MAX_NUM_SUB_GROUPS), number, none, 210},
      {NAMED(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS), boolean, none, 210},
      {NAMED(CL_DEVICE_EXECUTION_CAPABILITIES),
       bit_field({NAMED(CL_EXEC_KERNEL), NAMED(CL_EXEC_NATIVE_KERNEL)})},
      {NAMED(CL_DEVICE_PARTITION_MAX_SUB_DEVICES), number, none, 120},
      {NAMED(CL_DEVICE_PARTITION_PROPERTIES), partitions, none, 120},
      {NAMED(CL_DEVICE_PARTITION_AFFINITY_DOMAIN), domains, none, 120},
  };
}

std::vector<Property> arithmetic() {
  const auto fp_config =
      bit_field({NAMED(CL_FP_DENORM), NAMED(CL_FP_INF_NAN), NAMED(CL_FP_ROUND_TO_NEAREST),
                 NAMED(CL_FP_ROUND_TO_ZERO), NAMED(CL_FP_ROUND_TO_INF), NAMED(CL_FP_FMA),
                 NAMED(CL_FP_SOFT_FLOAT), NAMED(CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)});
  const auto atomics =
      bit_field({NAMED(CL_DEVICE_ATOMIC_ORDER_RELAXED), NAMED(CL_DEVICE_ATOMIC_ORDER_ACQ_REL),
                 NAMED(CL_DEVICE_ATOMIC_ORDER_SEQ_CST), NAMED(CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM),
                 NAMED(CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP), NAMED(CL_DEVICE_ATOMIC_SCOPE_DEVICE),
                 NAMED(CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES)});
  return {
      {NAMED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR), number},
      {NAMED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT), number},
      {NAMED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT), number},
      {NAMED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG), number},
      {NAMED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT), number},
      {NAMED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE), number},
      {NAMED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF), number, none, 110},
      {NAMED(CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR), number, none, 110},
      {NAMED(CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT), number, none, 110},
      {NAMED(CL_DEVICE_NATIVE_VECTOR_WIDTH_INT), number, none, 110},
      {NAMED(CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG), number, none, 110},
      {NAMED(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT), number, none, 110},
      {NAMED(CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE), number, none, 110},
      {NAMED(CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF), number, none, 110},
      {NAMED(CL_DEVICE_SINGLE_FP_CONFIG), fp_config},
      {NAMED(CL_DEVICE_DOUBLE_FP_CONFIG), fp_config, none, 120, "cl_khr_fp64"},
      {{0x1033, "CL_DEVICE_HALF_FP_CONFIG"}, fp_config, none, Property::never, "cl_khr_fp16"},
      {NAMED(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES), atomics, none, 300},
      {NAMED(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES), atomics, none, 300},
      {NAMED(CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT), number, bytes, 200},
      {NAMED(CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT), number, bytes, 200},
      {NAMED(CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT), number, bytes, 200},
  };
}

std::vector<Property> memory() {
  const auto svm =
      bit_field({NAMED(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER), NAMED(CL_DEVICE_SVM_FINE_GRAIN_BUFFER),
                 NAMED(CL_DEVICE_SVM_FINE_GRAIN_SYSTEM), NAMED(CL_DEVICE_SVM_ATOMICS)});
  return {
      {NAMED(CL_DEVICE_ADDRESS_BITS), number},
      {NAMED(CL_DEVICE_ENDIAN_LITTLE), boolean},
      {NAMED(CL_DEVICE_GLOBAL_MEM_SIZE), number, bytes},
      {NAMED(CL_DEVICE_MAX_MEM_ALLOC_SIZE), number, bytes},
      {NAMED(CL_DEVICE_ERROR_CORRECTION_SUPPORT), boolean},
      {NAMED(CL_DEVICE_HOST_UNIFIED_MEMORY), boolean, none, 110},
      {NAMED(CL_DEVICE_SVM_CAPABILITIES), svm, none, 200},
      {NAMED(CL_DEVICE_MEM_BASE_ADDR_ALIGN), number, bits},
      {NAMED(CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE), number, bytes},
      {NAMED(CL_DEVICE_GLOBAL_MEM_CACHE_TYPE),
       one_of({NAMED(CL_NONE), NAMED(CL_READ_ONLY_CACHE), NAMED(CL_READ_WRITE_CACHE)})},
      {NAMED(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE), number, bytes},
      {NAMED(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE), number, bytes},
      {NAMED(CL_DEVICE_LOCAL_MEM_TYPE),
       one_of({NAMED(CL_NONE), NAMED(CL_LOCAL), NAMED(CL_GLOBAL)})},
      {NAMED(CL_DEVICE_LOCAL_MEM_SIZE), number, bytes},
      {NAMED(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE), number, bytes},
      {NAMED(CL_DEVICE_MAX_CONSTANT_ARGS), number},
      {NAMED(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE), number, bytes, 200},
      {NAMED(CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE), number, bytes, 200},
      {NAMED(CL_DEVICE_PIPE_SUPPORT), boolean, none, 300},
      {NAMED(CL_DEVICE_MAX_PIPE_ARGS), number, none, 200},
      {NAMED(CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS), number, none, 200},
      {NAMED(CL_DEVICE_PIPE_MAX_PACKET_SIZE), number, bytes, 200},
  };
}

std::vector<Property> images() {
  constexpr const char* from_buffer = "cl_khr_image2d_from_buffer";
  return {
      {NAMED(CL_DEVICE_IMAGE_SUPPORT), boolean},
      {NAMED(CL_DEVICE_MAX_SAMPLERS), number},
      {NAMED(CL_DEVICE_MAX_READ_IMAGE_ARGS), number},
      {NAMED(CL_DEVICE_MAX_WRITE_IMAGE_ARGS), number},
      {NAMED(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS), number, none, 200},
      {NAMED(CL_DEVICE_IMAGE2D_MAX_WIDTH), number, pixels},
      {NAMED(CL_DEVICE_IMAGE2D_MAX_HEIGHT), number, pixels},
      {NAMED(CL_DEVICE_IMAGE3D_MAX_WIDTH), number, pixels},
      {NAMED(CL_DEVICE_IMAGE3D_MAX_HEIGHT), number, pixels},
      {NAMED(CL_DEVICE_IMAGE3D_MAX_DEPTH), number, pixels},
      {NAMED(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE), number, pixels, 120},
      {NAMED(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE), number, none, 120},
      {NAMED(CL_DEVICE_IMAGE_PITCH_ALIGNMENT), number, pixels, 200, from_buffer},
      {NAMED(CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT), number, pixels, 200, from_buffer},
  };
}

std::vector<Property> queues() {
  const auto enqueue =
      bit_field({NAMED(CL_DEVICE_QUEUE_SUPPORTED), NAMED(CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT)});
  return {
      {NAMED(CL_DEVICE_QUEUE_PROPERTIES), queue_properties()},
      {NAMED(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES), queue_properties(), none, 200},
      {NAMED(CL_DEVICE_PROFILING_TIMER_RESOLUTION), number, nanoseconds},
      {NAMED(CL_DEVICE_PREFERRED_INTEROP_USER_SYNC), boolean, none, 120},
      {NAMED(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES), enqueue, none, 300},
      {NAMED(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES), queue_properties(), none, 200},
      {NAMED(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE), number, bytes, 200},
      {NAMED(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE), number, bytes, 200},
      {NAMED(CL_DEVICE_MAX_ON_DEVICE_QUEUES), number, none, 200},
      {NAMED(CL_DEVICE_MAX_ON_DEVICE_EVENTS), number, none, 200},
  };
}

}  // namespace

Decoder queue_properties() {
  return bit_field({NAMED(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE), NAMED(CL_QUEUE_PROFILING_ENABLE),
                    NAMED(CL_QUEUE_ON_DEVICE), NAMED(CL_QUEUE_ON_DEVICE_DEFAULT)});
}

std::vector<Property> core_platform() {
  return {
      {NAMED(CL_PLATFORM_NAME), string},
      {NAMED(CL_PLATFORM_VERSION), string},
      {NAMED(CL_PLATFORM_VENDOR), string},
      {NAMED(CL_PLATFORM_PROFILE), string},
      {NAMED(CL_PLATFORM_EXTENSIONS), string, words},
      {NAMED(CL_PLATFORM_EXTENSIONS_WITH_VERSION), names_with_versions, none, 300, versioning},
      {NAMED(CL_PLATFORM_NUMERIC_VERSION), packed_version, none, 300, versioning},
      {NAMED(CL_PLATFORM_HOST_TIMER_RESOLUTION), number, nanoseconds, 210},
  };
}

std::vector<Property> core_device() {
  std::vector<Property> all;
  for (const auto part : {identity, compiler, execution, arithmetic, memory, images, queues}) {
    for (auto& property : part()) all.push_back(std::move(property));
  }
  return all;
}

}  // namespace clprobe::property_tables

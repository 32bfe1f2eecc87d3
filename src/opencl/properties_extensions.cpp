// The properties that extensions add. They go by number, since older headers lack their names.
#include "opencl/property_tables.hpp"

namespace clprobe::property_tables {
namespace {

using namespace decode;
using enum Unit;

struct Extension {
  std::string_view name;
  std::vector<Property> properties;
};

std::vector<Property> flattened(const std::vector<std::vector<Extension>>& groups) {
  std::vector<Property> all;
  for (const auto& group : groups) {
    for (const auto& [name, properties] : group) {
      for (const auto& property : properties) {
        all.push_back({property.query, property.decode, property.unit, Property::never, name});
      }
    }
  }
  return all;
}

Decoder semaphore_types() {
  return constants(sizeof(cl_uint), {{1, "CL_SEMAPHORE_TYPE_BINARY_KHR"}});
}

Decoder handle_types() {
  return constants(sizeof(cl_uint), {{0x2055, "CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR"},
                                     {0x2056, "CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KHR"},
                                     {0x2057, "CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KMT_KHR"},
                                     {0x2058, "CL_SEMAPHORE_HANDLE_SYNC_FD_KHR"},
                                     {0x2059, "CL_SEMAPHORE_HANDLE_D3D12_FENCE_KHR"},
                                     {0x2060, "CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR"},
                                     {0x2061, "CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KHR"},
                                     {0x2062, "CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KMT_KHR"},
                                     {0x2067, "CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR"}});
}

std::vector<Extension> khronos() {
  const auto commands = bit_field({{1 << 0, "CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR"},
                                   {1 << 1, "CL_COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR"},
                                   {1 << 2, "CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR"},
                                   {1 << 3, "CL_COMMAND_BUFFER_CAPABILITY_OUT_OF_ORDER_KHR"},
                                   {1 << 4, "CL_COMMAND_BUFFER_CAPABILITY_MULTIPLE_QUEUE_KHR"}});
  const auto mutable_fields = bit_field({{1 << 0, "CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR"},
                                         {1 << 1, "CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR"},
                                         {1 << 2, "CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR"},
                                         {1 << 3, "CL_MUTABLE_DISPATCH_ARGUMENTS_KHR"},
                                         {1 << 4, "CL_MUTABLE_DISPATCH_EXEC_INFO_KHR"}});
  const auto dot_inputs =
      bit_field({{1 << 0, "CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR"},
                 {1 << 1, "CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR"}});
  const auto accelerated = members(boolean, {"signed", "unsigned", "mixed", "saturating_signed",
                                             "saturating_unsigned", "saturating_mixed"});
  const auto clocks = bit_field({{1 << 0, "CL_DEVICE_KERNEL_CLOCK_SCOPE_DEVICE_KHR"},
                                 {1 << 1, "CL_DEVICE_KERNEL_CLOCK_SCOPE_WORK_GROUP_KHR"},
                                 {1 << 2, "CL_DEVICE_KERNEL_CLOCK_SCOPE_SUB_GROUP_KHR"}});
  return {
      {"cl_khr_extended_versioning",
       {{{0x105F, "CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR"}, packed_version}}},
      {"cl_khr_spir", {{{0x40E0, "CL_DEVICE_SPIR_VERSIONS"}, string}}},
      {"cl_khr_spirv_queries",
       {{{0x12B9, "CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR"}, string_pointers},
        {{0x12BA, "CL_DEVICE_SPIRV_EXTENSIONS_KHR"}, string_pointers},
        {{0x12BB, "CL_DEVICE_SPIRV_CAPABILITIES_KHR"}, numbers}}},
      {"cl_khr_device_uuid",
       {{{0x106C, "CL_DEVICE_LUID_VALID_KHR"}, boolean},
        {{0x106E, "CL_DEVICE_NODE_MASK_KHR"}, number, id}}},
      {"cl_khr_pci_bus_info",
       {{{0x410F, "CL_DEVICE_PCI_BUS_INFO_KHR"},
         members(number, {"domain", "bus", "device", "function"})}}},
      {"cl_khr_subgroup_named_barrier",
       {{{0x2035, "CL_DEVICE_MAX_NAMED_BARRIER_COUNT_KHR"}, number}}},
      {"cl_khr_terminate_context",
       {{{0x2031, "CL_DEVICE_TERMINATE_CAPABILITY_KHR"},
         bit_field({{1, "CL_DEVICE_TERMINATE_CAPABILITY_CONTEXT_KHR"}})}}},
      {"cl_khr_integer_dot_product",
       {{{0x1073, "CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR"}, dot_inputs},
        {{0x1074, "CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR"}, accelerated},
        {{0x1075, "CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR"},
         accelerated}}},
      {"cl_khr_kernel_clock", {{{0x1076, "CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR"}, clocks}}},
      {"cl_khr_command_buffer",
       {{{0x12A9, "CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR"}, commands},
        {{0x12AA, "CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR"}, queue_properties()}}},
      {"cl_khr_command_buffer_mutable_dispatch",
       {{{0x12B0, "CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR"}, mutable_fields}}},
      {"cl_khr_semaphore", {{{0x204C, "CL_DEVICE_SEMAPHORE_TYPES_KHR"}, semaphore_types()}}},
      {"cl_khr_external_semaphore",
       {{{0x204D, "CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR"}, handle_types()},
        {{0x204E, "CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR"}, handle_types()}}},
      {"cl_khr_external_memory",
       {{{0x204F, "CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR"}, handle_types()}}},
  };
}

std::vector<Extension> multi_vendor() {
  const auto fp_atomics = bit_field({{1 << 0, "CL_DEVICE_GLOBAL_FP_ATOMIC_LOAD_STORE_EXT"},
                                     {1 << 1, "CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT"},
                                     {1 << 2, "CL_DEVICE_GLOBAL_FP_ATOMIC_MIN_MAX_EXT"},
                                     {1 << 16, "CL_DEVICE_LOCAL_FP_ATOMIC_LOAD_STORE_EXT"},
                                     {1 << 17, "CL_DEVICE_LOCAL_FP_ATOMIC_ADD_EXT"},
                                     {1 << 18, "CL_DEVICE_LOCAL_FP_ATOMIC_MIN_MAX_EXT"}});
  return {
      {"cl_ext_float_atomics",
       {{{0x4231, "CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT"}, fp_atomics},
        {{0x4232, "CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT"}, fp_atomics},
        {{0x4233, "CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT"}, fp_atomics}}},
      {"cl_ext_cxx_for_opencl",
       {{{0x4230, "CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT"}, packed_version}}},
  };
}

std::vector<Extension> intel() {
  const auto access =
      bit_field({{1 << 0, "CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL"},
                 {1 << 1, "CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL"},
                 {1 << 2, "CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL"},
                 {1 << 3, "CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL"}});
  const auto features = bit_field({{1 << 0, "CL_DEVICE_FEATURE_FLAG_DP4A_INTEL"},
                                   {1 << 1, "CL_DEVICE_FEATURE_FLAG_DPAS_INTEL"}});
  return {
      {"cl_intel_required_subgroup_size", {{{0x4108, "CL_DEVICE_SUB_GROUP_SIZES_INTEL"}, sizes}}},
      {"cl_intel_unified_shared_memory",
       {{{0x4190, "CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL"}, access},
        {{0x4191, "CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL"}, access},
        {{0x4192, "CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL"}, access},
        {{0x4193, "CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL"}, access},
        {{0x4194, "CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL"}, access}}},
      {"cl_intel_device_attribute_query",
       {{{0x4250, "CL_DEVICE_IP_VERSION_INTEL"}, number, id},
        {{0x4251, "CL_DEVICE_ID_INTEL"}, number, id},
        {{0x4252, "CL_DEVICE_NUM_SLICES_INTEL"}, number},
        {{0x4253, "CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL"}, number},
        {{0x4254, "CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL"}, number},
        {{0x4255, "CL_DEVICE_NUM_THREADS_PER_EU_INTEL"}, number},
        {{0x4256, "CL_DEVICE_FEATURE_CAPABILITIES_INTEL"}, features}}},
      {"cl_intel_planar_yuv",
       {{{0x417E, "CL_DEVICE_PLANAR_YUV_MAX_WIDTH_INTEL"}, number, pixels},
        {{0x417F, "CL_DEVICE_PLANAR_YUV_MAX_HEIGHT_INTEL"}, number, pixels}}},
  };
}

std::vector<Extension> other_vendors() {
  return {
      {"cl_nv_device_attribute_query",
       {{{0x4000, "CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV"}, number},
        {{0x4001, "CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV"}, number},
        {{0x4002, "CL_DEVICE_REGISTERS_PER_BLOCK_NV"}, number},
        {{0x4003, "CL_DEVICE_WARP_SIZE_NV"}, number},
        {{0x4004, "CL_DEVICE_GPU_OVERLAP_NV"}, boolean},
        {{0x4005, "CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV"}, boolean},
        {{0x4006, "CL_DEVICE_INTEGRATED_MEMORY_NV"}, boolean},
        {{0x4007, "CL_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT_NV"}, number},
        {{0x4008, "CL_DEVICE_PCI_BUS_ID_NV"}, number},
        {{0x4009, "CL_DEVICE_PCI_SLOT_ID_NV"}, number},
        {{0x400A, "CL_DEVICE_PCI_DOMAIN_ID_NV"}, number}}},
      {"cl_amd_device_attribute_query",
       {{{0x4038, "CL_DEVICE_BOARD_NAME_AMD"}, string},
        {{0x4034, "CL_DEVICE_PCIE_ID_AMD"}, number, id},
        {{0x404A, "CL_DEVICE_GFXIP_MAJOR_AMD"}, number},
        {{0x404B, "CL_DEVICE_GFXIP_MINOR_AMD"}, number},
        {{0x4040, "CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD"}, number},
        {{0x4041, "CL_DEVICE_SIMD_WIDTH_AMD"}, number},
        {{0x4042, "CL_DEVICE_SIMD_INSTRUCTION_WIDTH_AMD"}, number},
        {{0x4043, "CL_DEVICE_WAVEFRONT_WIDTH_AMD"}, number},
        {{0x4030, "CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_AMD"}, number},
        {{0x4031, "CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD"}, number},
        {{0x4033, "CL_DEVICE_PREFERRED_CONSTANT_BUFFER_SIZE_AMD"}, number, bytes},
        {{0x4044, "CL_DEVICE_GLOBAL_MEM_CHANNELS_AMD"}, number},
        {{0x4045, "CL_DEVICE_GLOBAL_MEM_CHANNEL_BANKS_AMD"}, number},
        {{0x4046, "CL_DEVICE_GLOBAL_MEM_CHANNEL_BANK_WIDTH_AMD"}, number, bytes},
        {{0x4047, "CL_DEVICE_LOCAL_MEM_SIZE_PER_COMPUTE_UNIT_AMD"}, number, bytes},
        {{0x4048, "CL_DEVICE_LOCAL_MEM_BANKS_AMD"}, number},
        {{0x4049, "CL_DEVICE_THREAD_TRACE_SUPPORTED_AMD"}, boolean},
        {{0x404C, "CL_DEVICE_AVAILABLE_ASYNC_QUEUES_AMD"}, number}}},
      {"cl_arm_core_id", {{{0x40BF, "CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM"}, number, id}}},
      {"cl_arm_job_slot_selection", {{{0x41E0, "CL_DEVICE_JOB_SLOTS_ARM"}, number, id}}},
      {"cl_qcom_ext_host_ptr",
       {{{0x40A0, "CL_DEVICE_EXT_MEM_PADDING_IN_BYTES_QCOM"}, number, bytes},
        {{0x40A1, "CL_DEVICE_PAGE_SIZE_QCOM"}, number, bytes}}},
  };
}

std::vector<Extension> of_platforms() {
  return {
      {"cl_khr_icd", {{{0x0920, "CL_PLATFORM_ICD_SUFFIX_KHR"}, string}}},
      {"cl_khr_semaphore", {{{0x2036, "CL_PLATFORM_SEMAPHORE_TYPES_KHR"}, semaphore_types()}}},
      {"cl_khr_external_semaphore",
       {{{0x2037, "CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR"}, handle_types()},
        {{0x2038, "CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR"}, handle_types()}}},
      {"cl_khr_external_memory",
       {{{0x2044, "CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR"}, handle_types()}}},
  };
}

}  // namespace

std::vector<Property> extension_platform() { return flattened({of_platforms()}); }

std::vector<Property> extension_device() {
  return flattened({khronos(), multi_vendor(), intel(), other_vendors()});
}

}  // namespace clprobe::property_tables

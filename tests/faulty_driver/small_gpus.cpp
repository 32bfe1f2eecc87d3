// The figures of five real GPUs. docs/drivers.md says where they come from.
#include "small_gpu.hpp"

namespace faulty {
namespace {

constexpr cl_ulong kib = 1024;
constexpr cl_ulong mib = kib * kib;
constexpr cl_ulong ieee = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST |
                          CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_FMA;
constexpr cl_ulong exact_division = CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;

template <class... Names>
string khronos(Names... names) {
  string all;
  for (const auto& name :
       words_of("icd byte_addressable_store global_int32_base_atomics local_int32_base_atomics "
                "global_int32_extended_atomics local_int32_extended_atomics " +
                (string() + ... + names)))
    all += "cl_khr_" + name + ' ';
  return all;
}

const char* const image_extensions = " 3d_image_writes image2d_from_buffer depth_images";
const char* const long_atomics = " int64_base_atomics int64_extended_atomics";

SmallGpu apple_m1() {
  return {.group = 256,
          .group_side = 256,
          .group_multiple = 32,
          .alignment_in_bits = 32768,
          .most = {{CL_DEVICE_MAX_MEM_ALLOC_SIZE, 9216 * mib},
                   {CL_DEVICE_LOCAL_MEM_SIZE, 32 * kib},
                   {CL_DEVICE_MAX_CONSTANT_ARGS, 31},
                   {CL_DEVICE_MAX_PARAMETER_SIZE, 4096},
                   {CL_DEVICE_MAX_SAMPLERS, 32},
                   {CL_DEVICE_MAX_READ_IMAGE_ARGS, 128},
                   {CL_DEVICE_MAX_WRITE_IMAGE_ARGS, 8}},
          .flags = {{CL_DEVICE_SINGLE_FP_CONFIG, (ieee & ~CL_FP_DENORM) | exact_division},
                    {CL_DEVICE_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE}},
          .extensions = khronos(image_extensions)};
}

SmallGpu amd_rdna() {
  return {.version = 200,
          .group = 256,
          .group_side = 1024,
          .group_multiple = 32,
          .alignment_in_bits = 1024,
          .most = {{CL_DEVICE_LOCAL_MEM_SIZE, 64 * kib},
                   {CL_DEVICE_MAX_CONSTANT_ARGS, 8},
                   {CL_DEVICE_MAX_PARAMETER_SIZE, 1024},
                   {CL_DEVICE_MAX_READ_IMAGE_ARGS, 128},
                   {CL_DEVICE_MAX_WRITE_IMAGE_ARGS, 8},
                   {CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, 64}},
          .flags = {{CL_DEVICE_HALF_FP_CONFIG, 0},
                    {CL_DEVICE_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE},
                    {CL_DEVICE_SVM_CAPABILITIES,
                     CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER}},
          .extensions = khronos("fp64 fp16 subgroups", image_extensions, long_atomics)};
}

SmallGpu intel_xe() {
  return {.version = 300,
          .group = 512,
          .group_side = 512,
          .group_multiple = 64,
          .alignment_in_bits = 1024,
          .most = {{CL_DEVICE_MAX_MEM_ALLOC_SIZE, 4096 * mib - 8 * kib},
                   {CL_DEVICE_LOCAL_MEM_SIZE, 64 * kib},
                   {CL_DEVICE_MAX_CONSTANT_ARGS, 8},
                   {CL_DEVICE_MAX_PARAMETER_SIZE, 2048},
                   {CL_DEVICE_MAX_SAMPLERS, 16},
                   {CL_DEVICE_MAX_READ_IMAGE_ARGS, 128},
                   {CL_DEVICE_MAX_WRITE_IMAGE_ARGS, 128},
                   {CL_DEVICE_PIPE_SUPPORT, 0},
                   {CL_DEVICE_MAX_PIPE_ARGS, 0},
                   {CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, 0},
                   {CL_DEVICE_PIPE_MAX_PACKET_SIZE, 0},
                   {CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, 0},
                   {CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, 0},
                   {CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, 0},
                   {CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, 0},
                   {CL_DEVICE_MAX_ON_DEVICE_QUEUES, 0},
                   {CL_DEVICE_MAX_ON_DEVICE_EVENTS, 0}},
          .flags = {{CL_DEVICE_SINGLE_FP_CONFIG, ieee},
                    {CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER}},
          .extensions =
              khronos("fp16 device_uuid il_program spir suggested_local_work_size subgroup_ballot "
                      "subgroup_extended_types subgroup_non_uniform_vote subgroup_shuffle "
                      "subgroup_non_uniform_arithmetic subgroup_shuffle_relative "
                      "subgroup_clustered_reduce",
                      image_extensions, long_atomics) +
              "cl_intel_subgroups cl_intel_subgroups_char cl_intel_subgroups_short "
              "cl_intel_subgroups_long cl_intel_required_subgroup_size "
              "cl_intel_unified_shared_memory",
          .features =
              "int64 3d_image_writes images read_write_images atomic_order_acq_rel subgroups "
              "atomic_order_seq_cst atomic_scope_all_devices atomic_scope_device "
              "generic_address_space program_scope_global_variables "
              "work_group_collective_functions"};
}

SmallGpu arm_mali() {
  return {.group = 384,
          .group_side = 256,
          .group_multiple = 4,
          .limits_large_kernels = true,
          .alignment_in_bits = 1024,
          .most = {{CL_DEVICE_LOCAL_MEM_SIZE, 32 * kib},
                   {CL_DEVICE_MAX_CONSTANT_ARGS, 8},
                   {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, 64 * kib},
                   {CL_DEVICE_MAX_PARAMETER_SIZE, 1024},
                   {CL_DEVICE_MAX_SAMPLERS, 16},
                   {CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, 65536},
                   {CL_DEVICE_MAX_READ_IMAGE_ARGS, 128},
                   {CL_DEVICE_MAX_WRITE_IMAGE_ARGS, 8}},
          .flags = {{CL_DEVICE_SINGLE_FP_CONFIG, ieee}},
          .extensions = khronos("fp16", image_extensions, long_atomics)};
}

SmallGpu videocore() {
  return {.is_embedded = true,
          .group = 12,
          .group_side = 12,
          .group_multiple = 1,
          .alignment_in_bits = 512,
          .most = {{CL_DEVICE_MAX_COMPUTE_UNITS, 1},
                   {CL_DEVICE_GLOBAL_MEM_SIZE, 16 * mib},
                   {CL_DEVICE_MAX_MEM_ALLOC_SIZE, 8 * mib},
                   {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, 16 * mib},
                   {CL_DEVICE_MAX_CONSTANT_ARGS, 32},
                   {CL_DEVICE_MAX_PARAMETER_SIZE, 256},
                   {CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG, 0},
                   {CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG, 0},
                   {CL_DEVICE_IMAGE_SUPPORT, CL_FALSE}},
          .flags = {{CL_DEVICE_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE}},
          .rounds_to_zero = true,
          .extensions = khronos()};
}

SmallGpu embedded_with_images() {
  auto gpu = videocore();
  gpu.most.erase(CL_DEVICE_IMAGE_SUPPORT);
  return gpu;
}

}  // namespace

const SmallGpu* small_gpu = nullptr;

void add_small_gpus(Faults& faults) {
  for (const auto& [name, figures] : {std::pair("m1", &apple_m1),
                                      {"rdna", amd_rdna},
                                      {"xe", intel_xe},
                                      {"mali", arm_mali},
                                      {"videocore", videocore},
                                      {"embedded", embedded_with_images}}) {
    faults[name] = [figures = figures](Table& table) {
      small_gpu = new SmallGpu(figures());
      claim_as_small_gpu(table);
      compile_as_small_gpu(table);
      refuse_as_small_gpu(table);
    };
  }
}

}  // namespace faulty

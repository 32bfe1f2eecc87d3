// The staged GPU refuses what goes beyond its claims.
#include <algorithm>
#include <array>
#include <mutex>

#include "small_gpu.hpp"

namespace faulty {
namespace {

using Sides = std::array<size_t, 3>;

template <class T, class Query, class... A>
T ask_value(Query query, A... arguments) {
  T value{};
  query(arguments..., sizeof value, &value, nullptr);
  return value;
}

template <class T>
T of_kernel(cl_kernel kernel, cl_uint name) {
  return ask_value<T>(real.clGetKernelWorkGroupInfo, kernel, the_device(), name);
}

std::nullptr_t refuse(cl_int status, cl_int* error) {
  if (error != nullptr) *error = status;
  return nullptr;
}

size_t group_limit_of(cl_kernel kernel) {
  const auto limit =
      std::min(small_gpu->group, of_kernel<size_t>(kernel, CL_KERNEL_WORK_GROUP_SIZE));
  if (!small_gpu->limits_large_kernels ||
      of_kernel<Sides>(kernel, CL_KERNEL_COMPILE_WORK_GROUP_SIZE)[0] != 0)
    return limit;
  // The mean length of the program's kernels stands for the registers that each needs.
  auto* program = program_of(kernel);
  const auto source = source_of(program);
  const auto kernels = ask_value<size_t>(real.clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS);
  const auto length = (source.size() - source.find("#line 1\n")) / std::max<size_t>(kernels, 1);
  const auto options =
      ask_text(real.clGetProgramBuildInfo, program, the_device(), CL_PROGRAM_BUILD_OPTIONS);
  if (length > 4000 || contains(options, "-cl-opt-disable")) return std::min<size_t>(limit, 64);
  return length > 1000 ? std::min<size_t>(limit, 128) : limit;
}

std::mutex arguments_lock;
auto& argument_sizes_of(cl_kernel kernel) {
  static auto* const all = new std::map<cl_kernel, std::map<cl_uint, size_t>>;
  return (*all)[kernel];
}

bool arguments_fit(cl_kernel kernel) {
  const std::lock_guard lock(arguments_lock);
  size_t bytes = 0;
  size_t constants = 0;
  const auto count = ask_value<cl_uint>(real.clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
  for (const auto& [index, size] : argument_sizes_of(kernel)) {
    if (index >= count) break;
    bytes += size;
    const auto space =
        ask_value<cl_uint>(real.clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    constants += space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? 1 : 0;
  }
  return bytes <= claimed(CL_DEVICE_MAX_PARAMETER_SIZE) &&
         constants <= claimed(CL_DEVICE_MAX_CONSTANT_ARGS) &&
         of_kernel<cl_ulong>(kernel, CL_KERNEL_LOCAL_MEM_SIZE) <= claimed(CL_DEVICE_LOCAL_MEM_SIZE);
}

// The largest that divides the range, one dimension after another.
Sides chosen_group(cl_uint dimensions, const size_t* global, size_t limit) {
  Sides group{1, 1, 1};
  for (cl_uint d = 0; d < dimensions; ++d) {
    auto& side = group.at(d);
    for (side = std::min(limit, small_gpu->group_side); global[d] % side != 0;) --side;
    limit /= side;
  }
  return group;
}

void limit_launches(Table& table) {
  wrap<&Table::clGetKernelWorkGroupInfo>(
      table, [](auto next, cl_kernel kernel, cl_device_id device, cl_uint name, auto... rest) {
        const auto status = next(kernel, device, name, rest...);
        if (status != CL_SUCCESS) return status;
        if (name == CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)
          return answer_number(small_gpu->group_multiple, rest...);
        return name == CL_KERNEL_WORK_GROUP_SIZE ? answer_number(group_limit_of(kernel), rest...)
                                                 : status;
      });
  wrap<&Table::clSetKernelArg>(
      table, [](auto next, cl_kernel kernel, cl_uint index, size_t size, const void* value) {
        const auto status = next(kernel, index, size, value);
        const std::lock_guard lock(arguments_lock);
        if (status == CL_SUCCESS) argument_sizes_of(kernel)[index] = value != nullptr ? size : 0;
        return status;
      });
  wrap<&Table::clEnqueueNDRangeKernel>(
      table, [](auto next, cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                const size_t* offset, const size_t* global, const size_t* local, auto... rest) {
        const auto launch = [&](const size_t* group) {
          return next(queue, kernel, dimensions, offset, global, group, rest...);
        };
        const auto limit = kernel != nullptr ? group_limit_of(kernel) : 0;
        if (limit == 0 || global == nullptr || dimensions > 3) return launch(local);
        if (small_gpu->version < 210 && std::count(global, global + dimensions, 0) > 0)
          return CL_INVALID_GLOBAL_WORK_SIZE;
        if (!arguments_fit(kernel)) return CL_OUT_OF_RESOURCES;
        const auto required = of_kernel<Sides>(kernel, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
        if (local == nullptr && required[0] == 0)
          return launch(chosen_group(dimensions, global, limit).data());
        const auto* group = local != nullptr ? local : required.data();
        size_t items = 1;
        for (cl_uint d = 0; d < dimensions; ++d) items *= group[d];
        if (items > limit) return CL_INVALID_WORK_GROUP_SIZE;
        const auto is_too_long = [](size_t side) { return side > small_gpu->group_side; };
        return std::any_of(group, group + dimensions, is_too_long) ? CL_INVALID_WORK_ITEM_SIZE
                                                                   : launch(local);
      });
}

void limit_memory(Table& table) {
  static std::mutex lock;
  static auto& sizes = *new std::map<cl_mem, size_t>;
  static size_t in_use = 0;
  wrap<&Table::clCreateBuffer>(table,
                               [](auto next, cl_context context, cl_mem_flags flags, size_t size,
                                  void* host, cl_int* error) -> cl_mem {
                                 if (size > claimed(CL_DEVICE_MAX_MEM_ALLOC_SIZE))
                                   return refuse(CL_INVALID_BUFFER_SIZE, error);
                                 const std::lock_guard hold(lock);
                                 if (in_use + size > claimed(CL_DEVICE_GLOBAL_MEM_SIZE))
                                   return refuse(CL_MEM_OBJECT_ALLOCATION_FAILURE, error);
                                 auto* buffer = next(context, flags, size, host, error);
                                 if (buffer != nullptr) in_use += sizes[buffer] = size;
                                 return buffer;
                               });
  wrap<&Table::clReleaseMemObject>(table, [](auto next, cl_mem buffer) {
    if (const std::lock_guard hold(lock); auto entry = sizes.extract(buffer))
      in_use -= entry.mapped();
    return next(buffer);
  });
  wrap<&Table::clCreateSubBuffer>(
      table,
      [](auto next, cl_mem buffer, cl_mem_flags flags, cl_uint type, const void* region,
         cl_int* error) -> cl_mem {
        auto* part = next(buffer, flags, type, region, error);
        const auto alignment = claimed(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
        if (part == nullptr ||
            static_cast<const cl_buffer_region*>(region)->origin % alignment == 0)
          return part;
        real.clReleaseMemObject(part);
        return refuse(CL_MISALIGNED_SUB_BUFFER_OFFSET, error);
      });
}

bool is_claimed(cl_command_queue_properties wanted) {
  const auto lacking =
      CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE & ~claimed(CL_DEVICE_QUEUE_PROPERTIES);
  return (wanted & CL_QUEUE_ON_DEVICE) != 0 || (wanted & lacking) == 0;
}

void limit_queues(Table& table) {
  wrap<&Table::clCreateCommandQueue, &Table::clCreateCommandQueueWithProperties>(
      table,
      [](auto next, cl_context context, cl_device_id device, auto properties,
         cl_int* error) -> cl_command_queue {
        auto* queue = next(context, device, properties, error);
        if (queue == nullptr || is_claimed(ask_value<cl_bitfield>(real.clGetCommandQueueInfo, queue,
                                                                  CL_QUEUE_PROPERTIES)))
          return queue;
        real.clReleaseCommandQueue(queue);
        return refuse(CL_INVALID_QUEUE_PROPERTIES, error);
      });
}

void lack_images(Table& table) {
  wrap<&Table::clCreateImage, &Table::clCreateImage2D, &Table::clCreateImage3D,
       &Table::clCreateSampler>(table, [](auto next, auto... arguments) {
    auto* error = std::get<sizeof...(arguments) - 1>(std::tuple(arguments...));
    return claimed(CL_DEVICE_IMAGE_SUPPORT) == CL_FALSE ? refuse(CL_INVALID_OPERATION, error)
                                                        : next(arguments...);
  });
}

// An old driver's table ends early, and a loader calls what is not there.
void lack_later_functions(Table& table) {
  const auto missing = [](auto next, auto... arguments) -> decltype(next(arguments...)) {
    crash();
  };
  if (small_gpu->version < 300) {
    wrap<&Table::clCloneKernel, &Table::clCreateProgramWithIL, &Table::clEnqueueSVMMigrateMem,
         &Table::clGetDeviceAndHostTimer, &Table::clGetHostTimer, &Table::clGetKernelSubGroupInfo,
         &Table::clSetProgramSpecializationConstant, &Table::clSetProgramReleaseCallback,
         &Table::clCreateBufferWithProperties, &Table::clCreateImageWithProperties,
         &Table::clSetContextDestructorCallback>(table, missing);
  }
  if (small_gpu->version < 200) {
    wrap<&Table::clCreateCommandQueueWithProperties, &Table::clCreateSamplerWithProperties,
         &Table::clCreatePipe, &Table::clSVMAlloc, &Table::clSVMFree, &Table::clEnqueueSVMMap,
         &Table::clEnqueueSVMMemcpy, &Table::clSetKernelArgSVMPointer, &Table::clSetKernelExecInfo>(
        table, missing);
  }
}

}  // namespace

void refuse_as_small_gpu(Table& table) {
  limit_launches(table);
  limit_memory(table);
  limit_queues(table);
  lack_images(table);
  lack_later_functions(table);
}

}  // namespace faulty

#pragma once

#include "recorder/allocations.hpp"
#include "recorder/command_buffers.hpp"
#include "recorder/interception.hpp"

// What the recorder does around the calls for shared memory and for command buffers.
namespace clprobe::recorder {

inline void* intercept(Call<&Dispatch::clSVMAlloc> call, Driver& driver, cl_context context,
                       cl_svm_mem_flags flags, std::size_t size, cl_uint alignment) {
  void* start = pass_on(call, driver, context, flags, size, alignment);
  if (start != nullptr) note_allocation({start, size, flags});
  return start;
}

// The size is the last of its parameters but two.
template <auto Member, class... A>
requires is_among<Member, &Dispatch::clHostMemAllocINTEL, &Dispatch::clDeviceMemAllocINTEL,
                  &Dispatch::clSharedMemAllocINTEL>
void* intercept(Call<Member> call, Driver& driver, A... arguments) {
  void* start = pass_on(call, driver, arguments...);
  if (start == nullptr) return start;
  if (driver.real.clEnqueueMemcpyINTEL == nullptr) {
    constexpr const char* name = "clEnqueueMemcpyINTEL";
    hook_for(driver, name,
             driver.real.clGetExtensionFunctionAddressForPlatform(driver.platforms.front(), name));
  }
  note_allocation({start, std::get<sizeof...(A) - 3>(std::tuple(arguments...)), 0, true});
  return start;
}

inline cl_int intercept(Call<&Dispatch::clSVMFree> /*call*/, Driver& driver, cl_context context,
                        void* start) {
  await_snapshots(forget_allocation(start));
  driver.real.clSVMFree(context, start);
  return CL_SUCCESS;
}

template <auto Member>
requires is_among<Member, &Dispatch::clMemFreeINTEL, &Dispatch::clMemBlockingFreeINTEL> cl_int
intercept(Call<Member> call, Driver& driver, cl_context context, void* start) {
  const auto allocation = allocation_at(start);
  await_snapshots(forget_allocation(start));
  const auto status = pass_on(call, driver, context, start);
  if (status != CL_SUCCESS && allocation) note_allocation(*allocation);
  return status;
}

template <class... A>
cl_int intercept(Call<&Dispatch::clEnqueueSVMFree> call, Driver& driver, cl_command_queue queue,
                 cl_uint count, void** starts, A... rest) {
  note_late_free();
  for (cl_uint i = 0; starts != nullptr && i < count; ++i) forget_allocation(starts[i]);
  return pass_on(call, driver, queue, count, starts, rest...);
}

template <auto Member>
requires is_among<Member, &Dispatch::clSetKernelArgSVMPointer,
                  &Dispatch::clSetKernelArgSVMPointerARM, &Dispatch::clSetKernelArgMemPointerINTEL>
    cl_int intercept(Call<Member> call, Driver& driver, cl_kernel kernel, cl_uint index,
                     const void* pointer) {
  const auto status = pass_on(call, driver, kernel, index, pointer);
  if (status == CL_SUCCESS) note_pointer(kernel, index, pointer);
  return status;
}

inline cl_int intercept(Call<&Dispatch::clSetKernelArgDevicePointerEXT> call, Driver& driver,
                        cl_kernel kernel, cl_uint index, cl_ulong address) {
  const auto status = pass_on(call, driver, kernel, index, address);
  if (status == CL_SUCCESS) note_pointer(kernel, index, reinterpret_cast<const void*>(address));
  return status;
}

template <auto Member>
requires is_among<Member, &Dispatch::clSetKernelExecInfo, &Dispatch::clSetKernelExecInfoARM> cl_int
intercept(Call<Member> call, Driver& driver, cl_kernel kernel, cl_uint name, std::size_t size,
          const void* value) {
  const auto status = pass_on(call, driver, kernel, name, size, value);
  if (status != CL_SUCCESS) return status;
  constexpr cl_uint first_of_unified = 0x4200;
  constexpr cl_uint last_of_unified = 0x4203;
  if (name == CL_KERNEL_EXEC_INFO_SVM_PTRS ||
      (name >= first_of_unified && name <= last_of_unified)) {
    note_usable_memory(kernel, UsableMemory::allocations);
  } else if (name != CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM || value == nullptr ||
             *static_cast<const char*>(value) != 0) {
    note_usable_memory(kernel, UsableMemory::anywhere);
  }
  return status;
}

inline CommandBuffer intercept(Call<&Dispatch::clCreateCommandBufferKHR> call, Driver& driver,
                               cl_uint count, const cl_command_queue* queues,
                               const void* properties, cl_int* error) {
  auto* buffer = pass_on(call, driver, count, queues, properties, error);
  if (buffer != nullptr) note_command_buffer(buffer, *queues);
  if (buffer != nullptr && count > 1) stop_following(buffer);
  return buffer;
}

template <class... A>
CommandBuffer intercept(Call<&Dispatch::clRemapCommandBufferKHR> call, Driver& driver,
                        CommandBuffer original, cl_bool is_automatic, cl_uint count,
                        const cl_command_queue* queues, A... rest) {
  auto* buffer = pass_on(call, driver, original, is_automatic, count, queues, rest...);
  if (buffer != nullptr) {
    note_command_buffer(buffer, *queues, original);
    stop_following(buffer);
  }
  return buffer;
}

template <class... A>
cl_int intercept(Call<&Dispatch::clUpdateMutableCommandsKHR> call, Driver& driver,
                 CommandBuffer buffer, A... rest) {
  stop_following(buffer);
  return pass_on(call, driver, buffer, rest...);
}

template <class... A>
cl_int intercept(Call<&Dispatch::clCommandNDRangeKernelKHR> call, Driver& driver,
                 CommandBuffer buffer, cl_command_queue queue, const void* properties,
                 cl_kernel kernel, cl_uint dimensions, const std::size_t* offset,
                 const std::size_t* global, const std::size_t* local, A... rest) {
  const auto status = pass_on(call, driver, buffer, queue, properties, kernel, dimensions, offset,
                              global, local, rest...);
  if (status == CL_SUCCESS)
    note_kernel_command(buffer, kernel, {dimensions, offset, global, local});
  return status;
}

template <auto Member, class... A>
requires std::is_same_v<decltype(Member), TransferCommand * Dispatch::*> cl_int
intercept(Call<Member> call, Driver& driver, CommandBuffer buffer, cl_command_queue queue,
          Word first, Word second, Word third, A... rest) {
  const auto status = pass_on(call, driver, buffer, queue, first, second, third, rest...);
  if (status == CL_SUCCESS) note_transfer_command(driver, buffer, {first, second, third});
  return status;
}

inline cl_int intercept(Call<&Dispatch::clEnqueueCommandBufferKHR> call, Driver& driver,
                        cl_uint queue_count, cl_command_queue* queues, CommandBuffer buffer,
                        cl_uint count, const cl_event* wait_list, cl_event* event) {
  return run_command_buffer(driver, buffer,
                            queue_count > 0 && queues != nullptr ? *queues : nullptr,
                            {count, wait_list, event}, [&](const Events& events) {
                              return pass_on(call, driver, queue_count, queues, buffer,
                                             events.count, events.wait_list, events.result);
                            });
}

}  // namespace clprobe::recorder

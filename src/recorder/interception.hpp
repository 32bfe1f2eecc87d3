#pragma once

#include "recorder/builds.hpp"
#include "recorder/failures.hpp"
#include "recorder/folder.hpp"
#include "recorder/hooks.hpp"
#include "recorder/ledger.hpp"
#include "recorder/programs.hpp"
#include "recorder/snapshot.hpp"
#include "recorder/stand_ins.hpp"
#include "recorder/timed_transfers.hpp"
#include "recorder/unwritten.hpp"

// What the recorder does around each call that it has to know of.
namespace clprobe::recorder {

// Makes the call, and notes the object that it creates.
template <auto Member>
auto pass_on(Call<Member> /*call*/, Driver& driver, auto... arguments) {
  auto result = [&] {
    if constexpr (is_timed_transfer<Member>)
      return timed_transfer<Member>(driver, arguments...);
    else
      return (driver.real.*Member)(arguments...);
  }();
  if constexpr (ends_commands<Member>) collect_times(driver);
  if constexpr (is_among<Member, &cl_icd_dispatch::clFinish, &cl_icd_dispatch::clWaitForEvents>)
    board().waits += result == CL_SUCCESS ? 1 : 0;
  if constexpr (std::is_pointer_v<decltype(result)>) {
    if (result != nullptr) note_created(driver, result);
  }
  return result;
}

template <class AnyCall, class... A>
auto intercept(AnyCall call, Driver& driver, A... arguments) {
  return pass_on(call, driver, arguments...);
}

inline void* intercept(Call<&cl_icd_dispatch::clGetExtensionFunctionAddressForPlatform> call,
                       Driver& driver, cl_platform_id platform, const char* name) {
  void* function = pass_on(call, driver, platform, name);
  return name != nullptr ? hook_for_program(driver, name, function) : function;
}

inline cl_mem intercept(Call<&cl_icd_dispatch::clCreateBuffer> call, Driver& driver,
                        cl_context context, cl_mem_flags flags, std::size_t size, void* content,
                        cl_int* error) {
  auto* buffer = pass_on(call, driver, context, flags, size, content, error);
  if (buffer != nullptr) note_buffer_flags(buffer, flags, size);
  return buffer;
}

inline cl_mem intercept(Call<&cl_icd_dispatch::clCreateBufferWithProperties> call, Driver& driver,
                        cl_context context, const cl_mem_properties* properties, cl_mem_flags flags,
                        std::size_t size, void* content, cl_int* error) {
  auto* buffer = pass_on(call, driver, context, properties, flags, size, content, error);
  if (buffer != nullptr && (properties == nullptr || *properties == 0))
    note_buffer_flags(buffer, flags, size);
  return buffer;
}

inline cl_program intercept(Call<&cl_icd_dispatch::clCreateProgramWithBinary> call, Driver& driver,
                            cl_context context, cl_uint count, const cl_device_id* devices,
                            const std::size_t* sizes, const unsigned char** binaries,
                            cl_int* statuses, cl_int* error) {
  auto* program = pass_on(call, driver, context, count, devices, sizes, binaries, statuses, error);
  board().has_loaded_binary = true;
  if (program != nullptr)
    note_content(program, recording::binary_kind, {*binaries, *binaries + *sizes});
  return program;
}

inline cl_program intercept(Call<&cl_icd_dispatch::clCreateProgramWithSource> call, Driver& driver,
                            cl_context context, cl_uint count, const char** strings,
                            const std::size_t* lengths, cl_int* error) {
  auto* program = pass_on(call, driver, context, count, strings, lengths, error);
  if (program == nullptr) return program;
  std::string source;
  for (cl_uint i = 0; i < count; ++i) {
    const std::string_view piece = lengths != nullptr && lengths[i] > 0
                                       ? std::string_view(strings[i], lengths[i])
                                       : strings[i];
    source += piece.substr(0, piece.find('\0'));
  }
  note_content(program, recording::source_kind, std::move(source));
  return program;
}

template <auto Member>
requires is_among<Member, &cl_icd_dispatch::clCreateProgramWithIL,
                  &Dispatch::clCreateProgramWithILKHR>
    cl_program intercept(Call<Member> call, Driver& driver, cl_context context, const void* module,
                         std::size_t size, cl_int* error) {
  auto* program = pass_on(call, driver, context, module, size, error);
  if (program == nullptr) return program;
  const std::string_view bytes(static_cast<const char*>(module), size);
  // A replay loads it with the core function.
  if (bytes.starts_with("\x03\x02\x23\x07") && driver.real.clCreateProgramWithIL != nullptr)
    note_content(program, recording::spirv_kind, std::string(bytes));
  return program;
}

inline cl_int intercept(Call<&cl_icd_dispatch::clSetProgramSpecializationConstant> call,
                        Driver& driver, cl_program program, cl_uint id, std::size_t size,
                        const void* value) {
  const auto status = pass_on(call, driver, program, id, size, value);
  if (status == CL_SUCCESS) note_constant(program, id, {static_cast<const char*>(value), size});
  return status;
}

inline cl_int intercept(Call<&cl_icd_dispatch::clReleaseProgram> call, Driver& driver,
                        cl_program program) {
  if (ask<cl_uint>(driver.real.clGetProgramInfo, program, CL_PROGRAM_REFERENCE_COUNT) == 1)
    note_release(program);
  return pass_on(call, driver, program);
}

inline cl_int intercept(Call<&cl_icd_dispatch::clGetProgramInfo> call, Driver& driver,
                        cl_program program, cl_program_info name, std::size_t room, void* value,
                        std::size_t* size) {
  const auto status = pass_on(call, driver, program, name, room, value, size);
  if (status != CL_SUCCESS || name != CL_PROGRAM_BINARIES || value == nullptr) return status;
  // It is 0 for a program of several devices.
  const auto length =
      ask<std::size_t>(driver.real.clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
  if (const auto* binary = *static_cast<char**>(value); binary != nullptr && length > 0)
    note_binary_of(program, {binary, length});
  return status;
}

using BuildCallback = void(CL_CALLBACK*)(cl_program, void*);

inline cl_int intercept(Call<&cl_icd_dispatch::clBuildProgram> call, Driver& driver,
                        cl_program program, cl_uint count, const cl_device_id* devices,
                        const char* options, BuildCallback callback, void* data) {
  const auto before = note_build(program, options);
  const BuildCall build(driver, program, count, devices);
  const auto status = pass_on(call, driver, program, count, devices, options, callback, data);
  build.end(program, status);
  if (status == CL_INVALID_OPERATION) undo_build(program, before);
  return status;
}

inline cl_int intercept(Call<&cl_icd_dispatch::clCompileProgram> call, Driver& driver,
                        cl_program program, cl_uint count, const cl_device_id* devices,
                        const char* options, cl_uint header_count, const cl_program* headers,
                        const char** names, BuildCallback callback, void* data) {
  GivenHeaders given;
  for (cl_uint i = 0; headers != nullptr && names != nullptr && i < header_count; ++i) {
    if (names[i] != nullptr) given.emplace(names[i], content_of(headers[i]));
  }
  const auto before = note_build(program, options, given);
  const BuildCall build(driver, program, count, devices);
  const auto status = pass_on(call, driver, program, count, devices, options, header_count, headers,
                              names, callback, data);
  build.end(program, status);
  if (status == CL_INVALID_OPERATION) undo_build(program, before);
  return status;
}

inline cl_program intercept(Call<&cl_icd_dispatch::clLinkProgram> call, Driver& driver,
                            cl_context context, cl_uint count, const cl_device_id* devices,
                            const char* options, cl_uint input_count, const cl_program* inputs,
                            BuildCallback callback, void* data, cl_int* error) {
  const BuildCall build(driver, nullptr, 0, nullptr);
  auto* linked = pass_on(call, driver, context, count, devices, options, input_count, inputs,
                         callback, data, error);
  build.end(linked, *error);
  if (linked != nullptr && inputs != nullptr) note_link(linked, {inputs, input_count}, options);
  return linked;
}

inline cl_int intercept(Call<&cl_icd_dispatch::clCreateKernelsInProgram> call, Driver& driver,
                        cl_program program, cl_uint room, cl_kernel* kernels, cl_uint* count) {
  cl_uint own_count = 0;
  if (count == nullptr) count = &own_count;
  const auto status = pass_on(call, driver, program, room, kernels, count);
  for (cl_uint i = 0; status == CL_SUCCESS && kernels != nullptr && i < *count; ++i) {
    note_created(driver, kernels[i]);
    enter_object(Object(kernels[i]), Object(program));
  }
  return status;
}

inline cl_kernel intercept(Call<&cl_icd_dispatch::clCloneKernel> call, Driver& driver,
                           cl_kernel original, cl_int* error) {
  auto* clone = pass_on(call, driver, original, error);
  if (clone != nullptr) note_clone(clone, original);
  return clone;
}

inline cl_int intercept(Call<&cl_icd_dispatch::clSetKernelArg> call, Driver& driver,
                        cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
  const auto status = pass_on(call, driver, kernel, index, size, value);
  if (status == CL_SUCCESS) note_argument(kernel, index, size, value);
  return status;
}

cl_int launch(Driver& driver, cl_command_queue queue, cl_kernel kernel, const Range& range,
              const Events& events, const auto& enqueue) {
  const auto noted = note_launch(driver, queue, kernel, range);
  TimedCommand timed(driver, noted.weight);
  const auto enqueue_timed = [&](const Events& given) {
    const auto status = enqueue({given.count, given.wait_list, timed.event(given.result)});
    if (status == CL_SUCCESS) timed.hand_over();
    return status;
  };
  std::vector<Snapshot> snapshot;
  if (noted.wanted) snapshot.push_back({noted.wanted.get(), Layout(driver.real, *noted.wanted)});
  const auto status = noted.wanted
                          ? enqueue_recorded(driver, queue, snapshot, events, enqueue_timed)
                          : enqueue_timed(events);
  if (status == CL_SUCCESS) {
    timed.add_to(queue, board().profile.kernels, note_accepted(noted));
  } else {
    note_refused(noted);
  }
  return status;
}

inline cl_int intercept(Call<&cl_icd_dispatch::clEnqueueNDRangeKernel> call, Driver& driver,
                        cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                        const std::size_t* offset, const std::size_t* global,
                        const std::size_t* local, cl_uint count, const cl_event* wait_list,
                        cl_event* event) {
  return launch(driver, queue, kernel, {dimensions, offset, global, local},
                {count, wait_list, event}, [&](const Events& events) {
                  return pass_on(call, driver, queue, kernel, dimensions, offset, global, local,
                                 events.count, events.wait_list, events.result);
                });
}

inline cl_int intercept(Call<&cl_icd_dispatch::clEnqueueTask> call, Driver& driver,
                        cl_command_queue queue, cl_kernel kernel, cl_uint count,
                        const cl_event* wait_list, cl_event* event) {
  const std::size_t one = 1;
  return launch(driver, queue, kernel, {1, nullptr, &one, &one}, {count, wait_list, event},
                [&](const Events& events) {
                  return pass_on(call, driver, queue, kernel, events.count, events.wait_list,
                                 events.result);
                });
}

inline cl_int intercept(Call<&cl_icd_dispatch::clGetEventInfo> call, Driver& driver, cl_event event,
                        cl_event_info name, std::size_t room, void* value, std::size_t* size) {
  const auto status =
      pass_on(call, driver, name == CL_EVENT_COMMAND_TYPE ? event_behind(event) : event, name, room,
              value, size);
  if (status == CL_SUCCESS && name == CL_EVENT_COMMAND_EXECUTION_STATUS && value != nullptr) {
    auto& answer = *static_cast<cl_int*>(value);
    answer = execution_status(driver, event, answer);
    if (answer == CL_COMPLETE) collect_times(driver);
  }
  return status;
}

inline cl_int intercept(Call<&cl_icd_dispatch::clRetainEvent> call, Driver& driver,
                        cl_event event) {
  note_retain(event);
  return pass_on(call, driver, event);
}

inline cl_int intercept(Call<&cl_icd_dispatch::clReleaseEvent> call, Driver& driver,
                        cl_event event) {
  note_release(driver, event);
  return pass_on(call, driver, event);
}

inline cl_int intercept(Call<&cl_icd_dispatch::clReleaseMemObject> call, Driver& driver,
                        cl_mem memory) {
  release_own_objects(driver);
  return pass_on(call, driver, memory);
}

inline cl_int intercept(Call<&cl_icd_dispatch::clReleaseCommandQueue> call, Driver& driver,
                        cl_command_queue queue) {
  release_own_objects(driver);
  note_release_of_queue();
  return pass_on(call, driver, queue);
}

inline cl_int intercept(Call<&cl_icd_dispatch::clReleaseContext> call, Driver& driver,
                        cl_context context) {
  release_own_objects(driver);
  return pass_on(call, driver, context);
}

}  // namespace clprobe::recorder

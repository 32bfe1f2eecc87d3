// Falsifies what a probe observes, to prove that the probe can fail.
#include <algorithm>
#include <cctype>
#include <cstring>
#include <tuple>
#include <utility>
#include <vector>

#include "staging.hpp"

namespace faulty {
namespace {

// Changes the sign, the exponent and the low bits of a number of any type.
void spoil(void* data, size_t size) {
  auto* bytes = static_cast<unsigned char*>(data);
  for (size_t i = 0; i < size; ++i) bytes[i] ^= 0xC5U;
}

// Leaves a final run of one byte alone. A spoiled guard would fail any probe, whatever it checks.
void spoil_results(void* data, size_t size) {
  const auto* bytes = static_cast<const unsigned char*>(data);
  size_t results = size;
  while (results > 0 && bytes[results - 1] == bytes[size - 1]) --results;
  spoil(data, results > 0 ? results : std::min<size_t>(size, 1));
}

void corrupt_reads(Table& table) {
  static std::vector<std::pair<void*, size_t>> unfinished;
  wrap<&Table::clEnqueueReadBuffer>(
      table, [](auto next, cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                size_t size, void* data, auto... rest) {
        const auto status = next(queue, buffer, blocking, offset, size, data, rest...);
        if (status == CL_SUCCESS && blocking != CL_FALSE) spoil_results(data, size);
        if (status == CL_SUCCESS && blocking == CL_FALSE) unfinished.emplace_back(data, size);
        return status;
      });
  wrap<&Table::clFinish, &Table::clWaitForEvents>(table, [](auto next, auto... arguments) {
    const auto status = next(arguments...);
    for (const auto& [data, size] : std::exchange(unfinished, {})) spoil_results(data, size);
    return status;
  });
  // In both, the fourth argument from the end is the host's memory.
  wrap<&Table::clEnqueueReadImage, &Table::clEnqueueReadBufferRect>(
      table, [](auto next, auto... arguments) {
        const auto status = next(arguments...);
        if (status == CL_SUCCESS)
          spoil(std::get<sizeof...(arguments) - 4>(std::tuple{arguments...}), 1);
        return status;
      });
}

void corrupt_mappings(Table& table) {
  wrap<&Table::clEnqueueMapBuffer, &Table::clEnqueueMapImage>(table,
                                                              [](auto next, auto... arguments) {
                                                                void* data = next(arguments...);
                                                                if (data != nullptr) spoil(data, 1);
                                                                return data;
                                                              });
  wrap<&Table::clEnqueueSVMMap>(
      table, [](auto next, cl_command_queue queue, cl_bool /*blocking*/, cl_map_flags flags,
                void* data, size_t size, auto... rest) {
        const auto status = next(queue, CL_TRUE, flags, data, size, rest...);
        if (status == CL_SUCCESS && (flags & CL_MAP_READ) != 0) spoil(data, size);
        return status;
      });
}

string swap_neighbours(string text, size_t /*items*/) {
  for (char& c : text)
    c = std::isgraph(static_cast<unsigned char>(c)) != 0 ? static_cast<char>(c ^ 1) : c;
  return text + "?";
}

// Where a clGet...Info call wants its answer, and how much room there is.
template <class... A>
std::pair<void*, size_t> answer_among(A... arguments) {
  const std::tuple all{arguments...};
  return {std::get<sizeof...(A) - 2>(all), std::get<sizeof...(A) - 3>(all)};
}

// Other answers about a program, such as its binary, would fail a probe by accident.
template <cl_program_info Query, int Fill, size_t Spared>
void corrupt_program_answer(Table& table) {
  wrap<&Table::clGetProgramInfo>(table, [](auto next, cl_program program, cl_program_info query,
                                           size_t room, void* value, size_t* size) {
    const auto status = next(program, query, room, value, size);
    if (query == Query && status == CL_SUCCESS && value != nullptr && room > Spared) {
      std::memset(value, Fill, room - Spared);
    }
    return status;
  });
}

// Spares an answer whose size was asked first, so that the device can still be recognised.
template <int Fill>
void corrupt_answers(Table& table) {
  corrupt_program_answer<CL_PROGRAM_NUM_KERNELS, Fill, 0>(table);
  table.clGetExtensionFunctionAddressForPlatform = [](cl_platform_id, const char*) -> void* {
    return nullptr;
  };
  wrap<&Table::clGetPlatformInfo, &Table::clGetDeviceInfo, &Table::clGetContextInfo,
       &Table::clGetCommandQueueInfo, &Table::clGetMemObjectInfo, &Table::clGetImageInfo,
       &Table::clGetSamplerInfo, &Table::clGetProgramBuildInfo, &Table::clGetKernelInfo,
       &Table::clGetKernelArgInfo, &Table::clGetKernelWorkGroupInfo,
       &Table::clGetKernelSubGroupInfo, &Table::clGetEventInfo, &Table::clGetEventProfilingInfo>(
      table, [](auto next, auto... arguments) {
        static thread_local bool was_measured = false;
        const auto status = next(arguments...);
        const auto [value, room] = answer_among(arguments...);
        if (!std::exchange(was_measured, value == nullptr) && status == CL_SUCCESS &&
            value != nullptr) {
          std::memset(value, Fill, room);
        }
        return status;
      });
}

void corrupt_texts(Table& table) {
  corrupt_program_answer<CL_PROGRAM_KERNEL_NAMES, '?', 1>(table);
  wrap<&Table::clGetProgramBuildInfo, &Table::clGetKernelInfo, &Table::clGetKernelArgInfo>(
      table, [](auto next, auto... arguments) {
        const auto status = next(arguments...);
        const auto [value, room] = answer_among(arguments...);
        if (status == CL_SUCCESS && value != nullptr && room > 0) std::memset(value, '?', room - 1);
        return status;
      });
}

// Every refusal becomes a success.
void corrupt_errors(Table& table) {
  wrap<&Table::clGetPlatformInfo, &Table::clGetDeviceIDs, &Table::clCreateContext,
       &Table::clCreateContextFromType, &Table::clCreateCommandQueue,
       &Table::clCreateCommandQueueWithProperties, &Table::clCreateBuffer,
       &Table::clCreateSubBuffer, &Table::clCreateImage, &Table::clCreateImage2D,
       &Table::clCreateSampler, &Table::clGetMemObjectInfo, &Table::clCreateProgramWithSource,
       &Table::clCreateProgramWithBinary, &Table::clCreateProgramWithIL, &Table::clBuildProgram,
       &Table::clCompileProgram, &Table::clLinkProgram, &Table::clCreateKernel,
       &Table::clCreateKernelsInProgram, &Table::clSetKernelArg, &Table::clGetKernelArgInfo,
       &Table::clWaitForEvents, &Table::clSetUserEventStatus, &Table::clSetEventCallback,
       &Table::clGetEventProfilingInfo, &Table::clEnqueueReadBuffer,
       &Table::clEnqueueReadBufferRect, &Table::clEnqueueWriteBuffer, &Table::clEnqueueFillBuffer,
       &Table::clEnqueueCopyBuffer, &Table::clEnqueueCopyBufferRect, &Table::clEnqueueReadImage,
       &Table::clEnqueueCopyImage, &Table::clEnqueueMapBuffer, &Table::clEnqueueUnmapMemObject,
       &Table::clEnqueueNDRangeKernel, &Table::clEnqueueMarkerWithWaitList>(
      table, [](auto next, auto... arguments) {
        [[maybe_unused]] const auto result = next(arguments...);
        if constexpr (std::is_pointer_v<decltype(result)>) {
          cl_int* error = std::get<sizeof...(arguments) - 1>(std::tuple{arguments...});
          if (error != nullptr) *error = CL_SUCCESS;
          return result;
        } else {
          return CL_SUCCESS;
        }
      });
}

// The rest spare what a probe first tries as its control, and so would skip it for.
// With a `step` of 2 it spares the low half of each double, which may look like a denormal.
void corrupt_denormals(Table& table, size_t step) {
  wrap<&Table::clCreateBuffer>(table, [step](auto next, cl_context context, cl_mem_flags flags,
                                             size_t size, void* data, cl_int* error) {
    if ((flags & CL_MEM_COPY_HOST_PTR) == 0) return next(context, flags, size, data, error);
    std::vector<cl_uint> words(size / sizeof(cl_uint) + 1);
    std::memcpy(words.data(), data, size);
    for (auto i = step - 1; i < words.size(); i += step) {
      auto& word = words[i];
      if ((word & 0x7FF00000U) == 0 && (word & 0x000F0000U) != 0) word |= 0x3FF00000U;
    }
    return next(context, flags, size, words.data(), error);
  });
}

void corrupt_binaries(Table& table) {
  static std::vector<cl_program> loaded;
  wrap<&Table::clCreateProgramWithBinary>(table, [](auto next, auto... arguments) {
    // Retained, so that no other program gets its address.
    real.clRetainProgram(loaded.emplace_back(next(arguments...)));
    return loaded.back();
  });
  wrap<&Table::clEnqueueNDRangeKernel>(
      table, [](auto next, cl_command_queue queue, cl_kernel kernel, auto... rest) {
        const bool is_lost = std::count(loaded.begin(), loaded.end(), program_of(kernel)) > 0;
        return is_lost ? CL_SUCCESS : next(queue, kernel, rest...);
      });
}

void stop_timers(Table& table) {
  table.clGetDeviceAndHostTimer = [](cl_device_id, cl_ulong* on_device, cl_ulong* on_host) {
    *on_device = *on_host = 1;
    return CL_SUCCESS;
  };
}

}  // namespace

void add_corruptions(Faults& faults) {
  faults["corrupt-reads"] = corrupt_reads;
  faults["corrupt-mappings"] = corrupt_mappings;
  faults["corrupt-output"] = [](Table& table) { filter_printing(table, swap_neighbours); };
  faults["corrupt-errors"] = corrupt_errors;
  faults["answers-of-zeros"] = corrupt_answers<0>;
  faults["answers-of-ones"] = corrupt_answers<0xFF>;
  faults["corrupt-texts"] = corrupt_texts;
  faults["corrupt-denormals"] = [](Table& table) { corrupt_denormals(table, 1); };
  faults["corrupt-double-denormals"] = [](Table& table) { corrupt_denormals(table, 2); };
  faults["corrupt-binaries"] = corrupt_binaries;
  faults["completes-failed-events"] = [](Table& table) {
    wrap<&Table::clSetUserEventStatus>(table, [](auto next, cl_event event, cl_int /*status*/) {
      return next(event, CL_COMPLETE);
    });
  };
  faults["stopped-timers"] = stop_timers;
}

}  // namespace faulty

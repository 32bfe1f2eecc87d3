// A driver for Windows, which passes its calls on to Wine's OpenCL.dll and so to the host's driver.
// -DICD2 gives it the dispatch of ICD 2.0, and -DCRASHES has it crash as it loads.
#include <windows.h>

#define CL_TARGET_OPENCL_VERSION 120
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include <CL/cl_icd.h>

#include <cstring>
#include <map>
#include <string>
#include <type_traits>
#include <vector>

namespace {

// The host's objects lead to tables of Linux functions, so each needs a stand-in.
struct StandIn {
  const cl_icd_dispatch* table;
  void* loaders_data;
  void* real;
};

cl_icd_dispatch table;
void* loaders_data;
std::map<std::string, void*> functions;
std::map<void*, StandIn> stand_ins;

template <class T>
constexpr bool is_object = std::is_same_v<T, cl_platform_id> || std::is_same_v<T, cl_device_id> ||
                           std::is_same_v<T, cl_context> || std::is_same_v<T, cl_command_queue> ||
                           std::is_same_v<T, cl_program> || std::is_same_v<T, cl_kernel> ||
                           std::is_same_v<T, cl_mem> || std::is_same_v<T, cl_event>;

template <class T>
T outward(T value) {
  if constexpr (is_object<T>) {
    if (value != nullptr)
      return reinterpret_cast<T>(&(stand_ins[value] = {&table, loaders_data, value}));
  }
  return value;
}

// Takes a value that is no stand-in as it is.
void* real_of(void* value) {
  for (auto& [real, stand_in] : stand_ins) {
    if (&stand_in == value) return real;
  }
  return value;
}

template <class T>
T inward(T value) {
  if constexpr (is_object<T>) return static_cast<T>(real_of(value));
  return value;
}

// The tests name one device at most.
const cl_device_id* inward(const cl_device_id* devices) {
  static cl_device_id device;
  return devices != nullptr ? &(device = inward(*devices)) : nullptr;
}

const cl_context_properties* inward(const cl_context_properties* /*platform*/) { return nullptr; }

template <class F>
F of_wine(const char* name) {
  return reinterpret_cast<F>(reinterpret_cast<void*>(
      GetProcAddress(LoadLibraryA("C:\\windows\\system32\\OpenCL.dll"), name)));
}

// The list of events that a call has, after their number.
void take_events(std::vector<cl_event>& /*room*/) {}
template <class... Rest>
void take_events(std::vector<cl_event>& room, cl_uint& count, const cl_event*& list, Rest&...) {
  for (cl_uint i = 0; i < count; ++i) room.push_back(inward(list[i]));
  if (count > 0) list = room.data();
}
template <class First, class... Rest>
void take_events(std::vector<cl_event>& room, First& /*other*/, Rest&... rest) {
  take_events(room, rest...);
}

// The event that a call has made, or the object that a query has answered with.
void give_objects() {}
void give_objects(cl_event* event) {
  if (event != nullptr) *event = outward(*event);
}
void give_objects(size_t size, void* answer, size_t* /*needed*/) {
  if (size != sizeof answer || answer == nullptr) return;
  auto& word = *static_cast<void**>(answer);
  if (stand_ins.count(word) > 0) word = &stand_ins[word];
}
template <class First, class... Rest>
void give_objects(First /*other*/, Rest... rest) {
  give_objects(rest...);
}

template <int line, class R, class... P>
auto forwarder(R (*)(P...), const char* name) {
  static const char* const called = name;
  return +[](P... arguments) {
    std::vector<cl_event> events;
    take_events(events, arguments...);
    const auto result = outward(of_wine<R (*)(P...)>(called)(inward(arguments)...));
    if (!result) give_objects(arguments...);
    return result;
  };
}

cl_int device_ids(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id* devices,
                  cl_uint* count) {
  const auto status = of_wine<decltype(&device_ids)>("clGetDeviceIDs")(inward(platform), type, room,
                                                                       devices, count);
  if (status == CL_SUCCESS && devices != nullptr) *devices = outward(*devices);
  return status;
}

cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  void* object = nullptr;
  if (size == sizeof object && value != nullptr) {
    std::memcpy(&object, value, size);
    object = real_of(object);
    value = &object;
  }
  return of_wine<decltype(&set_argument)>("clSetKernelArg")(inward(kernel), index, size, value);
}

template <class F>
void offer(F& slot, const char* name, F function) {
  functions[name] = reinterpret_cast<void*>(function);
#ifndef ICD2
  slot = function;
#endif
}

#define OFFER(name, function) offer(table.name, #name, function)
#define FORWARD(name) OFFER(name, forwarder<__LINE__>(table.name, #name))

cl_int platform_ids(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  const auto status = of_wine<decltype(&platform_ids)>("clGetPlatformIDs")(room, platforms, count);
  if (status == CL_SUCCESS && platforms != nullptr) *platforms = outward(*platforms);
  return status;
}

void* function_address(cl_platform_id /*platform*/, const char* name) { return functions[name]; }

cl_int set_dispatch_data(cl_platform_id platform, void* data) {
  reinterpret_cast<StandIn*>(platform)->loaders_data = loaders_data = data;
  return CL_SUCCESS;
}

void offer_all() {
  functions["clIcdGetPlatformIDsKHR"] = reinterpret_cast<void*>(platform_ids);
#ifdef ICD2
  constexpr std::uintptr_t tag = 0x4F50454E434C3331;
  std::memcpy(&table.clGetPlatformIDs, &tag, sizeof tag);
  std::memcpy(&table.clUnloadCompiler, &tag, sizeof tag);
  functions["clIcdGetFunctionAddressForPlatformKHR"] = reinterpret_cast<void*>(function_address);
  functions["clIcdSetPlatformDispatchDataKHR"] = reinterpret_cast<void*>(set_dispatch_data);
#endif
  OFFER(clGetDeviceIDs, &device_ids);
  OFFER(clSetKernelArg, &set_argument);
  FORWARD(clGetPlatformInfo);
  FORWARD(clGetDeviceInfo);
  FORWARD(clCreateContext);
  FORWARD(clGetContextInfo);
  FORWARD(clCreateCommandQueue);
  FORWARD(clCreateBuffer);
  FORWARD(clCreateSubBuffer);
  FORWARD(clEnqueueCopyBuffer);
  FORWARD(clEnqueueFillBuffer);
  FORWARD(clCreateProgramWithSource);
  FORWARD(clBuildProgram);
  FORWARD(clGetProgramBuildInfo);
  FORWARD(clCreateKernel);
  FORWARD(clGetKernelInfo);
  FORWARD(clGetProgramInfo);
  FORWARD(clGetKernelWorkGroupInfo);
  FORWARD(clEnqueueNDRangeKernel);
  FORWARD(clEnqueueReadBuffer);
  FORWARD(clEnqueueWriteBuffer);
  FORWARD(clEnqueueMarkerWithWaitList);
  FORWARD(clGetCommandQueueInfo);
  FORWARD(clGetEventInfo);
  FORWARD(clGetEventProfilingInfo);
  FORWARD(clGetKernelArgInfo);
  FORWARD(clGetMemObjectInfo);
  FORWARD(clRetainEvent);
  FORWARD(clRetainKernel);
  FORWARD(clRetainMemObject);
  FORWARD(clReleaseEvent);
  FORWARD(clWaitForEvents);
  FORWARD(clFlush);
  FORWARD(clFinish);
  FORWARD(clReleaseKernel);
  FORWARD(clReleaseProgram);
  FORWARD(clReleaseMemObject);
  FORWARD(clReleaseCommandQueue);
  FORWARD(clReleaseContext);
}

}  // namespace

#ifdef CRASHES
// Windows would catch a fault here, and only fail to load the library.
extern "C" BOOL WINAPI DllMain(HINSTANCE /*library*/, DWORD /*reason*/, void* /*reserved*/) {
  return TerminateProcess(GetCurrentProcess(), EXCEPTION_ACCESS_VIOLATION);
}
#endif

extern "C" __declspec(dllexport) void* clGetExtensionFunctionAddress(const char* name) {
  offer_all();
  return functions[name];
}

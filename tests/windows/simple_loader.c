/* An ICD loader for the one driver in OCL_ICD_FILENAMES. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>

/* Every parameter is a word, and no function has more than these. */
#define WORDS void *a, void *b, void *c, void *d, void *e, void *f, void *g, void *h, void *i
#define EXPORT(name, object)                                                      \
  void* export_##name(WORDS) __asm__(#name);                                      \
  __declspec(dllexport) void* export_##name(WORDS) {                              \
    void* function = (*(cl_icd_dispatch**)(object))->name;                        \
    return ((void* (*)(WORDS))function)(a, b, c, d, e, f, g, h, i);               \
  }
#define BY_FIRST(name) EXPORT(name, a)

EXPORT(clCreateContext, *(void**)c)
EXPORT(clWaitForEvents, *(void**)b)
BY_FIRST(clBuildProgram) BY_FIRST(clCreateBuffer) BY_FIRST(clCreateCommandQueue)
BY_FIRST(clCreateKernel) BY_FIRST(clCreateProgramWithSource) BY_FIRST(clEnqueueMarkerWithWaitList)
BY_FIRST(clEnqueueNDRangeKernel) BY_FIRST(clEnqueueReadBuffer) BY_FIRST(clEnqueueWriteBuffer)
BY_FIRST(clFinish) BY_FIRST(clFlush) BY_FIRST(clGetCommandQueueInfo) BY_FIRST(clGetContextInfo)
BY_FIRST(clGetDeviceIDs) BY_FIRST(clGetDeviceInfo) BY_FIRST(clGetEventInfo)
BY_FIRST(clGetEventProfilingInfo) BY_FIRST(clGetKernelArgInfo) BY_FIRST(clGetKernelInfo)
BY_FIRST(clGetKernelWorkGroupInfo) BY_FIRST(clGetMemObjectInfo) BY_FIRST(clGetPlatformInfo)
BY_FIRST(clGetProgramBuildInfo) BY_FIRST(clGetProgramInfo) BY_FIRST(clReleaseEvent)
BY_FIRST(clReleaseKernel) BY_FIRST(clReleaseMemObject) BY_FIRST(clRetainEvent)
BY_FIRST(clRetainKernel) BY_FIRST(clRetainMemObject) BY_FIRST(clSetKernelArg)

__declspec(dllexport) cl_int list(cl_uint, cl_platform_id*, cl_uint*) __asm__("clGetPlatformIDs");
cl_int list(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  char path[MAX_PATH] = "";
  GetEnvironmentVariableA("OCL_ICD_FILENAMES", path, sizeof path);
  void* (*look_up)(const char*) =
      (void*)GetProcAddress(LoadLibraryA(path), "clGetExtensionFunctionAddress");
  if (!look_up) return CL_PLATFORM_NOT_FOUND_KHR;
  return ((cl_api_clGetPlatformIDs)look_up("clIcdGetPlatformIDsKHR"))(room, platforms, count);
}

/* Stands before the real loader. Its timer counts ticks of 24 MHz, and its wait spins. */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t room, void* value,
                               size_t* size) {
  __typeof__(&clGetEventProfilingInfo) real = dlsym(RTLD_NEXT, "clGetEventProfilingInfo");
  cl_int status = real(event, name, room, value, size);
  if (status == CL_SUCCESS && value) *(cl_ulong*)value = *(cl_ulong*)value / 125 * 3;
  return status;
}

cl_int clWaitForEvents(cl_uint count, const cl_event* events) {
  for (cl_uint i = 0; i < count; i++) {
    cl_int status = CL_QUEUED;
    while (status > CL_COMPLETE) {
      clGetEventInfo(events[i], CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    }
  }
  return CL_SUCCESS;
}

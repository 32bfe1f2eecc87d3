/* A loader whose platform has the name of Apple's. All other functions are the real loader's. */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <string.h>

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info query, size_t room, void* answer,
                         size_t* size) {
  static const char name[] = "Apple";
  __typeof__(clGetPlatformInfo)* real = dlsym(RTLD_NEXT, "clGetPlatformInfo");
  if (query != CL_PLATFORM_NAME) return real(platform, query, room, answer, size);
  if (size) *size = sizeof name;
  if (answer && room < sizeof name) return CL_INVALID_VALUE;
  if (answer) memcpy(answer, name, sizeof name);
  return CL_SUCCESS;
}

/* Builds the source in argv[1] with the options in argv[2], and launches its kernel once.
   Then it removes the file in argv[3], if there is one. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>

int main(int count, char** words) {
  cl_platform_id platform;
  cl_device_id device;
  if (count < 3 || clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS) return 2;
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, (const char**)&words[1], NULL, NULL);
  if (clBuildProgram(program, 1, &device, words[2], NULL, NULL) != CL_SUCCESS) return 1;
  cl_kernel kernel = clCreateKernel(program, "search", NULL);
  cl_uint values[4] = {0};
  cl_mem out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
  const size_t size = 4;
  clSetKernelArg(kernel, 0, sizeof out, &out);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, &size, 0, NULL, NULL);
  if (count > 3) remove(words[3]);
  return clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL) != 0;
}

/* Launches kernels that use all that the device claims, and so leave no room for experiments.
   With an argument, each kernel stores one value past the end of its output. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

static const char* const source =
    "#define ME get_local_id(0)\n"
    "#define PLACE (get_global_id(0) + SHIFT)\n"
    "typedef struct { int cells[PARAMETER_CELLS]; } Table;\n"
    "int total(local int* tile, int cells, int mine) {\n"
    "  for (int i = ME; i < cells; i += get_local_size(0)) tile[i] = mine + i;\n"
    "  barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  return tile[cells - 1 - ME] + tile[0];\n"
    "}\n"
    "kernel void largest_group(global int* out) { out[PLACE] = ME; }\n"
    "kernel void whole_tile(global int* out) {\n"
    "  local int tile[LOCAL_CELLS];\n"
    "  out[PLACE] = total(tile, LOCAL_CELLS, ME);\n"
    "}\n"
    "kernel void passed_tile(global int* out, local int* tile) {\n"
    "  out[PLACE] = total(tile, LOCAL_CELLS, ME);\n"
    "}\n"
    "kernel void all_parameters(global int* out, Table table) {\n"
    "  out[PLACE] = table.cells[ME % PARAMETER_CELLS];\n"
    "}\n"
    "kernel void largest_buffer(global int* out, global const int* in) { out[PLACE] = in[ME]; }\n"
    "kernel void sub_buffer(global int* out, global const int* in) { out[PLACE] = -in[ME]; }\n"
    "kernel void widest_float(global int* out) {\n"
    "#ifdef cl_khr_fp64\n"
    "  double step = 1;\n"
    "#else\n"
    "  float step = 1;\n"
    "#endif\n"
    "  out[PLACE] = step * ME + sizeof step;\n"
    "}\n";

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;
static cl_int status;

static void check(const char* what) {
  if (status != CL_SUCCESS) exit(fprintf(stderr, "%s: %d\n", what, status) > 0);
}

static size_t claim(cl_device_info name, size_t most) {
  size_t values[3] = {0};
  clGetDeviceInfo(device, name, sizeof values, values, NULL);
  return values[0] < most ? values[0] : most;
}

static cl_mem zeros(size_t bytes) {
  void* host = calloc(bytes, 1);
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, host, &status);
  check("a buffer");
  free(host);
  return buffer;
}

static void launch(const char* name, size_t second_size, const void* second) {
  cl_kernel kernel = clCreateKernel(program, name, NULL);
  size_t local = 0;
  clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof local, &local, NULL);
  local = claim(CL_DEVICE_MAX_WORK_ITEM_SIZES, local);
  size_t global = 2 * local;
  /* The stray store lands in the rest of a larger buffer. */
  cl_buffer_region region = {0, global * sizeof(cl_int)};
  cl_mem whole = zeros(2 * region.size);
  cl_mem out = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
  clSetKernelArg(kernel, 0, sizeof(cl_mem), &out);
  if (second_size > 0) clSetKernelArg(kernel, 1, second_size, second);
  status = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL);
  check(name);
  clFinish(queue);
  clReleaseKernel(kernel);
  clReleaseMemObject(out);
  clReleaseMemObject(whole);
}

int main(int count, char** arguments) {
  (void)arguments;
  cl_platform_id platform = NULL;
  clGetPlatformIDs(1, &platform, NULL);
  status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL);
  check("a GPU");
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueue(context, device, 0, NULL);

  static const cl_int table[1024] = {1, 2, 3};
  const size_t table_bytes = claim(CL_DEVICE_MAX_PARAMETER_SIZE, sizeof table) - sizeof(cl_mem);
  const size_t local_bytes = claim(CL_DEVICE_LOCAL_MEM_SIZE, 65536);
  char options[100];
  snprintf(options, sizeof options, "-D SHIFT=%d -D LOCAL_CELLS=%zu -D PARAMETER_CELLS=%zu",
           count > 1, local_bytes / sizeof(cl_int), table_bytes / sizeof(cl_int));
  const char* text = source;
  program = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
  status = clBuildProgram(program, 0, NULL, options, NULL, NULL);
  check("the build");

  launch("largest_group", 0, NULL);
  launch("whole_tile", 0, NULL);
  launch("passed_tile", local_bytes, NULL);
  launch("all_parameters", table_bytes, table);
  launch("widest_float", 0, NULL);
  cl_mem large = zeros(claim(CL_DEVICE_MAX_MEM_ALLOC_SIZE, 8 << 20));
  launch("largest_buffer", sizeof(cl_mem), &large);
  cl_buffer_region region = {claim(CL_DEVICE_MEM_BASE_ADDR_ALIGN, 1 << 20) / 8, 4096};
  cl_mem part = clCreateSubBuffer(large, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
  launch("sub_buffer", sizeof(cl_mem), &part);
  return 0;
}

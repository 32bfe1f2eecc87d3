/* An application that builds and launches kernels in every way. Each argument names a task. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { count = 64, bytes = 4 * count, large = 4096 };
static cl_platform_id platform;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_int status;
static int ramp[large];

#define CHECK(call) \
  if ((status = (call)) != CL_SUCCESS) exit(fprintf(stderr, "%s: %d\n", #call, status) > 0)
#define SET(kernel, index, value) CHECK(clSetKernelArg(kernel, index, sizeof(value), &(value)))
#define EXTENSION(name) clGetExtensionFunctionAddressForPlatform(platform, name)
#define NO_EVENTS 0, NULL, NULL

/* The staged fault is in hadd. */
static const char* source =
    "#define ID (int)get_global_id(0)\n"
    "kernel void pointed(global int* out, global int* in) { out[ID] = hadd(in[ID - 3], 1); }\n"
    "kernel void unified(global int* out, global int* in) { out[ID] = hadd(in[ID], 1); }\n"
    "kernel void spill(global int* out, global int* in) { out[ID + 1] = in[ID]; }\n"
    "kernel void pooled(global float* f, global int* n) { f[ID] = ID; n[0] = 1000000000 + ID; }\n"
    "kernel void follow(global int* out, global ulong* in) { out[ID] = *(global int*)in[0]; }\n"
    "kernel void parts(global int* out, global int* in) { out[ID] = in[ID + 64] + 1; }\n"
    "kernel void past(global int* out, global int* in) { out[ID + 193] = in[ID]; }\n"
    "kernel void swapped(global int* out, global int* in) { out = in; out[ID + 300] = 1; }\n"
    "kernel void apart(global int* out, global int* in) { out[ID] = in[ID]; }\n"
    "kernel void twins(global int* out, global int* in) { out[ID] = 7; in[ID + 64] = in[ID]; }\n"
    "kernel void stale(global int* out, global int* in) { out[ID] = 1; }\n"
    "kernel void unset(global int* out, global int* in) { out[ID] = in[ID] + 1; }\n"
    "kernel void mixed(global float* f, global int* n) {"
    " f[2 * ID] = tan(0.37f * ID) + pow(1.1f, 0.3f * ID) + erf(0.02f * ID); n[2 * ID] = ID; }\n"
    "kernel void pixels(global int* out, image1d_buffer_t in) { out[ID] = read_imagei(in, ID).x; "
    "}\n"
    "kernel void reverse(global int* out, global int* in) { out[ID] = 63 - ID; }\n"
    "kernel void gather(global int* out, global int* in) { out[in[ID]] = hadd(in[ID], 1); }\n"
    "kernel void after_copy(global int* out, global int* in) { out[ID] = in[ID]; }\n"
    "kernel void advance(global int* out, int n) { out[ID] = hadd(2 * ID, n >= 1000 ? 1 : 0); }\n"
    "kernel void stray(global int* out, long n) { out[ID + (n == 30 ? 1L << 44 : 0)] = 1; }\n";

static cl_program from_source(const char* text) {
  return clCreateProgramWithSource(context, 1, &text, NULL, NULL);
}

static cl_program built(cl_program program) {
  CHECK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
  return program;
}

static cl_kernel kernel_named(const char* name) {
  static cl_program program;
  if (!program) program = built(from_source(source));
  return clCreateKernel(program, name, NULL);
}

static cl_mem buffer(size_t size) {
  return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, ramp, NULL);
}

static cl_kernel bound(cl_kernel kernel, cl_mem out, cl_mem in) {
  SET(kernel, 0, out);
  SET(kernel, 1, in);
  return kernel;
}

static const size_t global = count, local = 8;

static void launch(cl_kernel kernel) {
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, NO_EVENTS));
}

static void print(cl_mem memory) {
  int values[2];
  CHECK(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, sizeof values, values, NO_EVENTS));
  printf("%d %d\n", values[0], values[1]);
}

static int* shared(size_t size, const void* content) {
  int* memory = clSVMAlloc(context, CL_MEM_READ_WRITE, size, 0);
  CHECK(clEnqueueSVMMemcpy(queue, CL_TRUE, memory, content, size, NO_EVENTS));
  return memory;
}

static void launch_on(cl_kernel kernel, void* out, void* in) {
  CHECK(clSetKernelArgSVMPointer(kernel, 0, out));
  CHECK(clSetKernelArgSVMPointer(kernel, 1, in));
  launch(kernel);
}

/* Two pointers into one allocation, and then a pointer that is stored in memory. */
static void use_svm(void) {
  int *pool = shared(4 * bytes, ramp), got;
  launch_on(kernel_named("pointed"), pool + 101, pool + 3);
  cl_kernel follow = kernel_named("follow");
  CHECK(clSetKernelExecInfo(follow, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof pool, &pool));
  launch_on(follow, shared(bytes, ramp), shared(sizeof pool, &pool));
  CHECK(clEnqueueSVMMemcpy(queue, CL_TRUE, &got, pool + 101, sizeof got, NO_EVENTS));
  printf("%d\n", got);
  clSVMFree(context, pool);
}

static void use_a_pool(void) {
  int* pool = shared(4 * bytes, ramp);
  launch_on(kernel_named("pooled"), pool, pool + 128);
  pool = shared(4 * bytes, ramp);
  launch_on(kernel_named("mixed"), pool, pool + 1);
}

static void use_usm(const char* name) {
  void* (*on_device)(cl_context, cl_device_id, void*, size_t, cl_uint, void*) =
      EXTENSION("clDeviceMemAllocINTEL");
  void* (*on_host)(cl_context, void*, size_t, cl_uint, void*) = EXTENSION("clHostMemAllocINTEL");
  cl_int (*set)(cl_kernel, cl_uint, void*) = EXTENSION("clSetKernelArgMemPointerINTEL");
  cl_int (*release)(cl_context, void*) = EXTENSION("clMemBlockingFreeINTEL");
  cl_int (*fill)(cl_command_queue, void*, void*, size_t, size_t, cl_uint, void*, void*) =
      EXTENSION("clEnqueueMemFillINTEL");
  int* out = memcpy(on_host(context, NULL, bytes + 8, 0, NULL), ramp, bytes + 8);
  int* in = on_device(context, device, NULL, bytes, 0, NULL);
  CHECK(fill(queue, in, &ramp[6], 4, bytes, NO_EVENTS));
  cl_kernel kernel = kernel_named(name);
  CHECK(set(kernel, 0, out + 2));
  CHECK(set(kernel, 1, in));
  if (!strcmp(name, "apart")) release(clCreateContext(NULL, 1, &device, NULL, NULL, NULL), in);
  launch(kernel);
  CHECK(clFinish(queue));
  printf("%d\n", out[3]);
  CHECK(release(context, in));
}

static cl_mem part_of(cl_mem whole, size_t start, size_t size) {
  cl_buffer_region region = {start, size};
  return clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
}

static void use_views(void) {
  cl_mem whole = buffer(sizeof ramp), out = part_of(whole, 2048, 1024);
  launch(bound(kernel_named("parts"), out, part_of(whole, 1024, 1536)));
  print(out);
  cl_image_format format = {CL_RGBA, CL_SIGNED_INT32};
  cl_image_desc over = {CL_MEM_OBJECT_IMAGE1D_BUFFER, count, .buffer = buffer(4 * bytes)};
  launch(bound(kernel_named("pixels"), out, clCreateImage(context, 0, &format, &over, NULL, NULL)));
  print(out);
}

/* `swapped` and `apart` are right. `twins` is only on a device that works in the host's array. */
static void misuse_memory(void) {
  cl_mem whole = buffer(sizeof ramp);
  launch(bound(kernel_named("past"), part_of(whole, 1024, 1024), part_of(whole, 0, 4096)));
  launch(bound(kernel_named("swapped"), part_of(whole, 0, 1024), whole));
  static _Alignas(4096) int array[1024];
  whole = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof array, array, NULL);
  launch(bound(kernel_named("apart"), part_of(whole, 1024, 512), part_of(whole, 2048, 512)));
  CHECK(clFinish(queue));
  launch(bound(kernel_named("twins"),
               clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof array, array, NULL),
               clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof array, array, NULL)));
  cl_kernel stale = kernel_named("stale");
  int* gone = shared(bytes, ramp);
  launch_on(stale, shared(bytes, ramp), gone);
  CHECK(clFinish(queue));
  clSVMFree(context, gone);
  launch(stale);
}

static void read_unset_after_a_look_up(void) {
  EXTENSION("clEnqueueMemFillINTEL");
  EXTENSION("clCreateProgramWithILKHR");
  cl_mem unset = clCreateBuffer(context, 0, bytes, NULL, NULL);
  launch(bound(kernel_named("unset"), buffer(bytes), unset));
}

/* Each unit has its own options and its own `part`, and the second asks for the work-item's id. */
static void use_a_link(void) {
  const char* name = "inner/shift.h";
  cl_program header = from_source("#define SHIFTED(x) ((x) + SHIFT)\n");
  cl_program units[] = {
      from_source("#include \"inner/shift.h\"\nint own(global int* in);\n"
                  "static int part(int x) { return SHIFTED(x); }\n"
                  "kernel void linked(global int* out, global int* in) {"
                  " out[get_global_id(0)] = hadd(part(own(in)), 1); }\n"),
      from_source("static int part(int x) { return x * SHIFT; }\n"
                  "int own(global int* in) { return part(in[get_global_id(0)]); }\n"
                  "kernel void beside(global int* out, global int* in) {"
                  " out[get_global_id(0)] = own(in); }\n")};
  CHECK(clCompileProgram(units[0], 0, NULL, "-DSHIFT=4", 1, &header, &name, NULL, NULL));
  CHECK(clCompileProgram(units[1], 0, NULL, "-DSHIFT=3", 0, NULL, NULL, NULL, NULL));
  cl_program program = clLinkProgram(context, 0, NULL, "", 2, units, NULL, NULL, NULL);
  cl_mem out = buffer(bytes);
  launch(bound(clCreateKernel(program, "beside", NULL), out, buffer(bytes)));
  launch(bound(clCreateKernel(program, "linked", NULL), out, buffer(bytes)));
  print(out);
}

/* Until `reverse` has run, the indices of `gather` lie far outside its buffer. */
static void use_a_command_buffer(int copies) {
  void* (*create)(cl_uint, void*, void*, void*) = EXTENSION("clCreateCommandBufferKHR");
  cl_int (*add)(void*, void*, void*, cl_kernel, cl_uint, void*, const size_t*, const size_t*,
                cl_uint, void*, void*, void*) = EXTENSION("clCommandNDRangeKernelKHR");
  /* As version 0.9.0 has it. */
  cl_int (*copy)(void*, void*, cl_mem, cl_mem, size_t, size_t, size_t, cl_uint, void*, void*,
                 void*) = EXTENSION("clCommandCopyBufferKHR");
  cl_int (*finalize)(void*) = EXTENSION("clFinalizeCommandBufferKHR");
  cl_int (*run)(cl_uint, void*, void*, cl_uint, void*, cl_event*) =
      EXTENSION("clEnqueueCommandBufferKHR");
  cl_mem indices = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, ramp + 1000, NULL);
  cl_mem out = buffer(bytes), copied = buffer(bytes);
  cl_kernel kernels[] = {bound(kernel_named("reverse"), indices, buffer(bytes)),
                         bound(kernel_named("gather"), out, indices),
                         bound(kernel_named("after_copy"), buffer(bytes), copied)};
  void* commands = create(1, &queue, NULL, NULL);
  for (int i = 0; i < 2 + copies; i++) {
    if (i == 2) CHECK(copy(commands, NULL, out, copied, 0, 0, bytes, 0, NULL, NULL, NULL));
    CHECK(add(commands, NULL, NULL, kernels[i], 1, NULL, &global, &local, 0, NULL, NULL, NULL));
  }
  CHECK(finalize(commands));
  for (int i = 0; i < 12; i++) {
    cl_event event;
    CHECK(run(0, NULL, commands, 0, NULL, &event));
    CHECK(clWaitForEvents(1, &event));
    CHECK(clFinish(queue));
  }
  print(copies ? copied : out);
}

static void run_long(void) {
  cl_kernel kernel = kernel_named("advance");
  cl_mem out = buffer(bytes);
  SET(kernel, 0, out);
  for (int number = 1; number <= 5000; number++) {
    SET(kernel, 1, number);
    launch(kernel);
  }
  print(out);
}

static void crash_late(void) {
  cl_kernel kernel = kernel_named("stray");
  cl_mem out = buffer(bytes);
  SET(kernel, 0, out);
  for (cl_long number = 1;; number++) {
    /* Nothing starts before the launch is enqueued. */
    cl_event gate = clCreateUserEvent(context, NULL);
    SET(kernel, 1, number);
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 1, &gate, NULL));
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clFinish(queue));
  }
}

static void use_spirv(const char* path) {
  static char module[1 << 16];
  size_t size = fread(module, 1, sizeof module, fopen(path, "r"));
  cl_program program = clCreateProgramWithIL(context, module, size, NULL);
  cl_uint factor = 11;
  CHECK(clSetProgramSpecializationConstant(program, 7, sizeof factor, &factor));
  built(program);
  const char* names[] = {"noise", "shift", "scale"};
  cl_mem out;
  for (int i = 0; i < 3; i++)
    launch(bound(clCreateKernel(program, names[i], NULL), out = buffer(bytes), buffer(bytes)));
  print(out);
}

/* Of these it launches two. */
static void use_many_kernels(void) {
  static char text[1 << 16];
  for (int i = 0, length = 0; i < 200; i++) {
    length += sprintf(text + length,
                      "kernel void k%d(global int* out, global int* in) {\n"
                      "  out[get_global_id(0)] = in[get_global_id(0) + %d];\n}\n",
                      i, i / 199);
  }
  cl_program program = built(from_source(text));
  launch(bound(clCreateKernel(program, "k0", NULL), buffer(bytes), buffer(bytes)));
  launch(bound(clCreateKernel(program, "k199", NULL), buffer(bytes), buffer(bytes)));
}

int main(int argc, char** argv) {
  for (int i = 0; i < large; i++) ramp[i] = i;
  CHECK(clGetPlatformIDs(1, &platform, NULL));
  CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueue(context, device, 0, NULL);
  for (int i = 1; i < argc; i++) {
    const char* task = argv[i];
    if (!strcmp(task, "svm")) use_svm();
    if (!strcmp(task, "pool")) use_a_pool();
    if (!strcmp(task, "usm")) use_usm(argv[++i]);
    if (!strcmp(task, "views")) use_views();
    if (!strcmp(task, "misuse")) misuse_memory();
    if (!strcmp(task, "unset")) read_unset_after_a_look_up();
    if (!strcmp(task, "link")) use_a_link();
    if (!strcmp(task, "commands")) use_a_command_buffer(0);
    if (!strcmp(task, "commands-with-a-copy")) use_a_command_buffer(1);
    if (!strcmp(task, "late")) run_long();
    if (!strcmp(task, "crash")) crash_late();
    if (!strcmp(task, "spirv")) use_spirv(argv[++i]);
    if (!strcmp(task, "many")) use_many_kernels();
  }
  CHECK(clFinish(queue));
  return 0;
}

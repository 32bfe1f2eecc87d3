/* An application for 'clprobe watch'. Its arguments name what it does. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { count = 64 };
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_int status;

#define CHECK(call) \
  if ((status = (call)) != CL_SUCCESS) exit(fprintf(stderr, "%s: %d\n", #call, status) > 0)
#define SET(kernel, index, value) CHECK(clSetKernelArg(kernel, index, sizeof(value), &(value)))

static cl_program build(const char* source) {
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  CHECK(clBuildProgram(program, 0, NULL, "-D SHIFT=1", NULL, NULL));
  return program;
}

static cl_mem buffer(cl_mem_flags flags, void* values) {
  return clCreateBuffer(context, flags | (values ? CL_MEM_COPY_HOST_PTR : 0), 4 * count, values, 0);
}

static cl_mem ramp(cl_mem_flags flags) {
  int values[count];
  for (int i = 0; i < count; i++) values[i] = i;
  return buffer(flags, values);
}

static cl_kernel bind(cl_program program, const char* name, cl_mem out, cl_mem in) {
  cl_kernel kernel = clCreateKernel(program, name, NULL);
  SET(kernel, 0, out);
  SET(kernel, 1, in);
  return kernel;
}

static void launch(cl_kernel kernel) {
  size_t global = count, local = 8;
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL));
}

static void print(cl_mem memory) {
  int values[count];
  CHECK(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
  printf("%d %d %d\n", values[0], values[1], values[count - 1]);
}

/* Each kernel that is named reads what the one before has written. */
static void chain(cl_program program, char** names) {
  cl_mem in = ramp(0);
  for (; *names; names++) {
    cl_mem out = ramp(0);
    launch(bind(program, *names, out, in));
    in = out;
  }
  print(in);
}

/* The first run fills the cache. */
static cl_program from_cache(cl_program program, const char* path) {
  static unsigned char room[1 << 24];
  const unsigned char* bytes = room;
  size_t size;
  FILE* cache = fopen(path, "r");
  if (cache) {
    size = fread(room, 1, sizeof room, cache);
  } else {
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL));
    fwrite(room, 1, size, fopen(path, "w"));
  }
  program = clCreateProgramWithBinary(context, 1, &device, &size, &bytes, NULL, NULL);
  CHECK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
  return program;
}

static void* in_thread(void* program) {
  cl_command_queue own = clCreateCommandQueue(context, device, 0, NULL);
  CHECK(clEnqueueTask(own, bind(program, "Threaded", ramp(0), ramp(0)), 0, NULL, NULL));
  CHECK(clFinish(own));
  return NULL;
}

static void use_memory_of_each_kind(cl_program program) {
  cl_mem hidden = ramp(CL_MEM_HOST_NO_ACCESS), out = ramp(0);
  launch(bind(program, "hidden", hidden, ramp(CL_MEM_READ_ONLY)));
  launch(bind(program, "aliased", out, out));

  static int host[1024];
  cl_mem whole = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof host, host, NULL);
  int* mapped = clEnqueueMapBuffer(queue, whole, CL_TRUE, CL_MAP_WRITE, 0, sizeof host, 0, 0, 0, 0);
  mapped[513] = 7;
  CHECK(clEnqueueUnmapMemObject(queue, whole, mapped, 0, NULL, NULL));
  cl_buffer_region region = {2048, 4 * count};
  cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
  cl_kernel kernel = bind(program, "mixed", out, part);
  struct {
    int a, b, c;
  } three = {1, 2, 3};
  SET(kernel, 2, three);
  CHECK(clSetKernelArg(kernel, 3, 4 * 8, NULL));
  launch(kernel);
  print(out);

  cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
  cl_image_desc flat = {CL_MEM_OBJECT_IMAGE2D, 8, 8}, deep = {CL_MEM_OBJECT_IMAGE3D, 4, 4, 4};
  cl_mem_flags copy = CL_MEM_COPY_HOST_PTR;
  kernel = bind(program, "sampled",
                clCreateImage(context, CL_MEM_WRITE_ONLY | copy, &format, &flat, host, NULL),
                clCreateImage(context, CL_MEM_READ_ONLY | copy, &format, &deep, host + 512, NULL));
  cl_sampler sampler = clCreateSampler(context, 0, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL);
  SET(kernel, 2, sampler);
  launch(kernel);

  void* shared = clSVMAlloc(context, CL_MEM_READ_WRITE, 4 * count, 0);
  CHECK(clEnqueueSVMMemFill(queue, shared, &three, 4, 4 * count, 0, NULL, NULL));
  kernel = bind(program, "shared", out, hidden);
  CHECK(clSetKernelArgSVMPointer(kernel, 0, shared));
  launch(kernel);
  CHECK(clFinish(queue));

  pthread_t thread;
  pthread_create(&thread, NULL, in_thread, program);
  pthread_join(thread, NULL);
}

/* In an out-of-order queue, behind a user event, and with a write that waits only for the kernel.
 */
static void use_events(cl_program program) {
  queue = clCreateCommandQueue(
      context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE, NULL);
  cl_mem out = ramp(0), in = ramp(CL_MEM_HOST_WRITE_ONLY);
  cl_event gate = clCreateUserEvent(context, NULL), launched;
  size_t global = count;
  static int zeros[count];
  CHECK(clEnqueueNDRangeKernel(queue, bind(program, "twice", out, in), 1, NULL, &global, NULL, 1,
                               &gate, &launched));
  CHECK(clEnqueueWriteBuffer(queue, in, CL_FALSE, 0, sizeof zeros, zeros, 1, &launched, NULL));
  CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
  CHECK(clFinish(queue));
  cl_command_type type;
  cl_ulong time;
  CHECK(clGetEventInfo(launched, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL));
  CHECK(clGetEventProfilingInfo(launched, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL));
  CHECK(clReleaseEvent(launched));
  printf("%s\n", type == CL_COMMAND_NDRANGE_KERNEL ? "a launch" : "no launch");
  print(out);
}

/* The host answers a running kernel through its memory. */
static void meddle(cl_program program) {
  static _Alignas(4096) volatile int host[count];
  cl_mem memory = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof host, (int*)host, NULL);
  CHECK(clEnqueueTask(queue, bind(program, "listen", memory, ramp(0)), 0, NULL, NULL));
  CHECK(clFlush(queue));
  while (host[0] == 0) {
  }
  host[1] = 5;
  print(memory);
}

static void repeat(cl_program program, int launches) {
  cl_mem out = ramp(0);
  cl_kernel kernel = bind(program, "add", out, ramp(0));
  for (int i = 0; i < launches; i++) {
    SET(kernel, 2, i);
    launch(kernel);
    if (i % 100 == 0) CHECK(clFinish(queue));
  }
  print(out);
}

static void* wait_for_ever(void* gate) {
  clWaitForEvents(1, (cl_event*)&gate);
  return NULL;
}

static void give_up_beside_a_waiting_thread(cl_program program) {
  pthread_t thread;
  repeat(program, 1);
  pthread_create(&thread, NULL, wait_for_ever, clCreateUserEvent(context, NULL));
  usleep(200000);
  exit(3);
}

int main(int argc, char** argv) {
  static char source[1 << 16];
  FILE* file = argc > 2 ? fopen(argv[1], "r") : NULL;
  if (!file || !fread(source, 1, sizeof source - 1, file)) return 2;
  cl_platform_id platform;
  CHECK(clGetPlatformIDs(1, &platform, NULL));
  CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_program program = build(source);
  const char* task = argv[2];
  if (!strcmp(task, "chain")) chain(program, argv + 3);
  if (!strcmp(task, "cached")) chain(from_cache(program, argv[3]), argv + 4);
  if (!strcmp(task, "memory")) use_memory_of_each_kind(program);
  if (!strcmp(task, "events")) use_events(program);
  if (!strcmp(task, "give-up")) give_up_beside_a_waiting_thread(program);
  if (!strcmp(task, "meddle")) meddle(program);
  if (!strcmp(task, "repeat")) repeat(program, atoi(argv[3]));
  if (!strcmp(task, "refused")) launch(clCreateKernel(program, "twice", NULL));
  return 0;
}

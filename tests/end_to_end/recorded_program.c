/* An application for the recorder of 'clprobe watch'. Its first argument names what it does. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { count = 64, bytes = 4 * count, mebibyte = 1 << 20 };
static cl_platform_id platform;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_int status;
static int host[mebibyte / 4] = {7};

#define CHECK(call) \
  if ((status = (call)) != CL_SUCCESS) exit(fprintf(stderr, "%s: %d\n", #call, status) > 0)
#define SET(kernel, index, value) CHECK(clSetKernelArg(kernel, index, sizeof(value), &(value)))
#define NO_EVENTS 0, NULL, NULL

static cl_program build(const char* source, const char* options) {
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  CHECK(clBuildProgram(program, 0, NULL, options, NULL, NULL));
  return program;
}

static cl_mem blank(void) { return clCreateBuffer(context, 0, bytes, NULL, NULL); }

static cl_mem filled(cl_mem_flags flags, size_t size) {
  return clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, size, host, NULL);
}

/* Its buffers are named a, b and so on. Only the first work-item runs the body. */
static cl_kernel kernel_of(const char* name, int buffers, const cl_mem* memory, const char* body) {
  char source[2048];
  int length = sprintf(source, "kernel void %s(", name);
  for (int i = 0; i < buffers; i++)
    length += sprintf(source + length, "%sglobal volatile int* %c", i ? ", " : "", 'a' + i);
  sprintf(source + length, ") { if (get_global_id(0) == 0) { %s; } }", body);
  cl_kernel kernel = clCreateKernel(build(source, ""), name, NULL);
  for (int i = 0; i < buffers; i++) SET(kernel, i, memory[i]);
  return kernel;
}

static cl_kernel simple(const char* name, cl_mem memory) {
  return kernel_of(name, 1, &memory, "a[0] += 1");
}

static cl_int launch_after(cl_kernel kernel, size_t global, cl_event gate, cl_event* event) {
  size_t local = 8;
  return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, gate != NULL,
                                gate ? &gate : NULL, event);
}

static void launch(cl_kernel kernel, size_t global) { CHECK(launch_after(kernel, global, 0, 0)); }

static void use_flags(void) {
  cl_mem all[] = {filled(0, bytes), filled(CL_MEM_READ_ONLY, bytes),
                  filled(CL_MEM_WRITE_ONLY, bytes)};
  launch(kernel_of("flagged", 3, all, "a[0] += b[0]; c[0] = 1"), count);
}

static cl_mem part_of(cl_mem whole, size_t start) {
  cl_buffer_region region = {start, bytes};
  return clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
}

static void store_in_each_way(void) {
  cl_mem all[10], source = filled(0, bytes);
  for (int i = 0; i < 8; i++) all[i] = blank();
  CHECK(clEnqueueWriteBuffer(queue, all[1], CL_TRUE, 16, 16, host, NO_EVENTS));
  CHECK(clEnqueueFillBuffer(queue, all[2], host, 4, 0, 32, NO_EVENTS));
  CHECK(clEnqueueCopyBuffer(queue, source, all[3], 0, 192, 64, NO_EVENTS));
  void* mapped = clEnqueueMapBuffer(queue, all[4], CL_TRUE, CL_MAP_WRITE, 0, 64, NO_EVENTS, NULL);
  CHECK(clEnqueueUnmapMemObject(queue, all[4], mapped, NO_EVENTS));
  size_t zero[3] = {0}, origin[3] = {4, 1, 0}, region[3] = {8, 2, 1};
  CHECK(
      clEnqueueWriteBufferRect(queue, all[5], 1, origin, zero, region, 32, 0, 0, 0, host, 0, 0, 0));
  CHECK(clEnqueueCopyBufferRect(queue, source, all[6], zero, origin, region, 0, 0, 64, 0, 0, 0, 0));
  cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
  cl_image_desc over = {.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, count, .buffer = all[7]};
  clCreateImage(context, 0, &format, &over, NULL, &status);
  CHECK(status);
  cl_mem whole = clCreateBuffer(context, 0, 8192, NULL, NULL);
  CHECK(clEnqueueWriteBuffer(queue, whole, CL_TRUE, 4000, 104, host, NO_EVENTS));
  all[8] = part_of(whole, 4096);
  all[9] = source;
  launch(kernel_of("first", 10, all, "a[0] = 1"), count);
  launch(kernel_of("second", 2, (cl_mem[]){all[0], whole}, "a[0] = 1"), count);
}

/* Launches that are not recorded store too, and so does a command that overtakes a launch. */
static void store_unseen(void) {
  cl_mem memory = blank();
  cl_kernel kernel = simple("early", memory);
  for (int i = 0; i < 5; i++) {
    memory = blank();
    SET(kernel, 0, memory);
    launch(kernel, count);
  }
  cl_mem all[] = {memory, blank(), blank()};
  cl_event gate = clCreateUserEvent(context, NULL);
  CHECK(launch_after(kernel_of("late", 3, all, "a[0] = 1"), count, gate, NULL));
  cl_command_queue other = clCreateCommandQueue(context, device, 0, NULL);
  CHECK(clEnqueueWriteBuffer(other, all[1], CL_TRUE, 0, bytes, host, NO_EVENTS));
  CHECK(clEnqueueWriteBuffer(queue, all[2], CL_FALSE, 0, bytes, host, NO_EVENTS));
  CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
}

/* It builds one source twice, with another header each time, which it then removes. */
static void tune(const char* include) {
  for (int factor = 1; factor <= 2; factor++) {
    FILE* header = fopen("parts/factor.h", "w");
    fprintf(header, "#define FACTOR %d\n", factor);
    fclose(header);
    char source[256];
    sprintf(source, "#include %s\nkernel void tuned(global int* a) { a[0] = FACTOR; }", include);
    cl_kernel kernel = clCreateKernel(build(source, "-I parts -D NAME=<outer.h>"), "tuned", NULL);
    cl_mem memory = blank();
    SET(kernel, 0, memory);
    launch(kernel, count);
  }
  if (strcmp(include, "NAME")) remove("parts/factor.h");
}

static void warm_up(size_t size) {
  cl_kernel kernel = simple("grows", blank());
  for (int i = 0; i < 10; i++) launch(kernel, count + 8 * i);
  cl_mem large = clCreateBuffer(context, 0, size, NULL, NULL);
  SET(kernel, 0, large);
  for (size_t global = 1024; global <= 65536; global *= 4) launch(kernel, global);
}

#define EXTENSION(name) clGetExtensionFunctionAddressForPlatform(platform, name)

static void use_a_command_buffer(void) {
  void* (*create)(cl_uint, void*, void*, void*) = EXTENSION("clCreateCommandBufferKHR");
  cl_int (*add)(void*, void*, void*, cl_kernel, cl_uint, void*, size_t*, void*, cl_uint, void*,
                void*, void*) = EXTENSION("clCommandNDRangeKernelKHR");
  cl_int (*finalize)(void*) = EXTENSION("clFinalizeCommandBufferKHR");
  cl_int (*run)(cl_uint, void*, void*, cl_uint, void*, void*) =
      EXTENSION("clEnqueueCommandBufferKHR");
  void* commands = create(1, &queue, NULL, NULL);
  size_t global = count;
  cl_mem memory = blank();
  CHECK(add(commands, 0, 0, simple("batched", memory), 1, 0, &global, 0, 0, 0, 0, 0));
  CHECK(finalize(commands));
  for (int i = 0; i < 2; i++) {
    CHECK(run(0, NULL, commands, NO_EVENTS));
    CHECK(clFinish(queue));
  }
  launch(simple("direct", memory), count);
}

/* The kernel has had its few recorded launches with a buffer before it gets the pointer. */
static void use_a_pointer(void) {
  cl_kernel kernel = simple("pointed", blank());
  for (int i = 0; i < 4; i++) launch(kernel, count + 8 * i);
  CHECK(clSetKernelArgSVMPointer(kernel, 0, host));
  launch(kernel, count);
}

/* Each snapshot takes a mebibyte. */
static void run_long(const char* command) {
  cl_kernel kernel = simple("advance", filled(0, mebibyte / 2));
  for (int i = 0; i < 5000; i++) {
    launch(kernel, count);
    CHECK(clFinish(queue));
  }
  CHECK(system(command));
}

/* Twelve kernels of one mebibyte each, and then a command. */
static void use_much_memory(const char* command) {
  char source[2048], name[8];
  for (int i = 0, length = 0; i < 12; i++)
    length += sprintf(source + length, "kernel void k%d(global int* a) { a[0] = 1; }\n", i);
  cl_program program = build(source, "");
  for (int i = 0; i < 12; i++) {
    sprintf(name, "k%d", i);
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    cl_mem memory = filled(0, mebibyte);
    SET(kernel, 0, memory);
    launch(kernel, count);
  }
  CHECK(clFinish(queue));
  CHECK(system(command));
}

static cl_int status_of(cl_event event) {
  cl_int answer;
  CHECK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof answer, &answer, NULL));
  return answer;
}

static void cancel(int is_indirect) {
  cl_mem memory = filled(0, bytes);
  cl_kernel kernel = simple("cancelled", memory);
  cl_event gate = clCreateUserEvent(context, NULL), event, marked;
  if (is_indirect) CHECK(clEnqueueMarkerWithWaitList(queue, 1, &gate, &marked));
  CHECK(launch_after(kernel, count, is_indirect ? marked : gate, &event));
  CHECK(clSetUserEventStatus(gate, -1));
  cl_int waited = clWaitForEvents(1, &event);
  printf("%d %s\n", waited, status_of(event) < 0 ? "failed" : "ran");
}

/* The kernel runs until the host has seen that it does. */
static void poll_a_launch(void) {
  static _Alignas(4096) volatile int shared[count];
  cl_mem memory = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, bytes, (int*)shared, NULL);
  cl_event event;
  CHECK(launch_after(kernel_of("polled", 1, &memory, "a[0] = 1; while (!a[1]) {}"), 8, 0, &event));
  CHECK(clFlush(queue));
  while (!shared[0]) usleep(1000);
  printf("%d", status_of(event));
  shared[1] = 1;
  CHECK(clWaitForEvents(1, &event));
  printf(" %d\n", status_of(event));
}

static void stay_busy(void) {
  cl_mem memory = filled(0, bytes);
  cl_kernel kernel = kernel_of("busy", 1, &memory, "for (int i = 0; i < 999999; i++) a[0] ^= i");
  for (;;) {
    launch(kernel, count);
    CHECK(clFinish(queue));
  }
}

static void misuse(const char* how) {
  cl_kernel kernel = simple("misused", blank());
  cl_ulong limit;
  CHECK(clGetDeviceInfo(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof limit, &limit, NULL));
  if (!strcmp(how, "uneven")) launch_after(kernel, 500, NULL, NULL);
  if (!strcmp(how, "huge")) clCreateBuffer(context, 0, 2 * limit, NULL, NULL);
  if (!strcmp(how, "query")) clGetDeviceInfo(device, 0, 0, NULL, NULL);
}

/* Oclgrind takes this format, and test files have no word for its channel order. */
static void use_a_rare_image(void) {
  cl_image_format format = {CL_ABGR, CL_UNORM_SHORT_565};
  cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, 4, 4};
  cl_mem image = clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &shape, host, NULL);
  cl_kernel kernel = clCreateKernel(build("kernel void rare(image2d_t a) {}", ""), "rare", NULL);
  SET(kernel, 0, image);
  launch(kernel, count);
}

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  CHECK(clGetPlatformIDs(1, &platform, NULL));
  CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueue(context, device, 0, NULL);
  const char *task = argv[1], *word = argc > 2 ? argv[2] : "";
  cl_mem memory = filled(0, bytes);
  if (!strcmp(task, "flags")) use_flags();
  if (!strcmp(task, "rare-image")) use_a_rare_image();
  if (!strcmp(task, "stores")) store_in_each_way();
  if (!strcmp(task, "unseen")) store_unseen();
  if (!strcmp(task, "tune")) tune(word);
  if (!strcmp(task, "warm-up")) warm_up(atoi(word));
  if (!strcmp(task, "command-buffer")) use_a_command_buffer();
  if (!strcmp(task, "pointer")) use_a_pointer();
  if (!strcmp(task, "long-run")) run_long(word);
  if (!strcmp(task, "much")) use_much_memory(word);
  if (!strcmp(task, "cancel")) return cancel(!strcmp(word, "indirect")), 0;
  if (!strcmp(task, "poll")) poll_a_launch();
  if (!strcmp(task, "shell")) return system(word) != 0;
  if (!strcmp(task, "busy")) stay_busy();
  if (!strcmp(task, "endless")) launch(kernel_of("endless", 1, &memory, "while (a[0]) {}"), count);
  if (!strcmp(task, "misuse")) misuse(word);
  if (!strcmp(task, "launch")) {
    for (char** name = argv + 2; *name; name++) launch(simple(*name, memory), count);
  }
  CHECK(clFinish(queue));
  if (!strcmp(task, "raise")) signal(atoi(word), SIG_DFL), raise(atoi(word));
  return 0;
}

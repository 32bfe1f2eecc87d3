/* Makes calls that a driver should refuse. Before each, it prints the call's name and a pattern for
   what clprobe should say. With "staged" the faulty driver refuses every one. With "real" the
   driver decides, and may crash. Any other word is one of the stories at the end. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define SIZES(...) ((size_t[]){__VA_ARGS__})
#define REFUSE(...) set_variable("FAULTY_DRIVER_REFUSES", __VA_ARGS__)
#define NO_WAIT 0, NULL, NULL
#define VALID "the driver has refused a valid call.*"

static const char* source =
    "kernel void pad(global int* out, int n) { out[get_global_id(0) % 8] = n; }\n"
    "kernel void spare(global int* out, int n) {}\n"
    "kernel void tile(local int* part, constant int* table) {}\n"
    "__attribute__((reqd_work_group_size(4, 2, 1))) kernel void fixed(void) {}\n"
    "#ifdef __IMAGE_SUPPORT__\n"
    "kernel void paint(read_only image2d_t picture) {}\n"
    "#endif\n";

static cl_platform_id platform;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;
static cl_kernel pad;
static cl_mem buffer;
static cl_int error;
static char host[1 << 16];
static int is_staged, position;
static int* done; /* how many cases have been begun, also by a process that has crashed */

static void set_variable(const char* name, long long number, const char* words) {
  char text[100];
  snprintf(text, sizeof text, "%lld %s", number, words);
  setenv(name, text, 1);
}

static int begins(const char* function, cl_int status, const char* pattern) {
  if (++position <= *done || (!is_staged && getenv("FAULTY_DRIVER_CLAIMS"))) return 0;
  *done = position;
  printf("%s\t%s\n", function, pattern);
  if (is_staged) REFUSE(status, function);
  return 1;
}

#define CASE(pattern, status, function, ...) \
  if (begins(#function, status, pattern)) function(__VA_ARGS__)
/* For a valid call, or one that would harm a real driver. */
#define STAGED(...) \
  if (is_staged) CASE(__VA_ARGS__)
#define CLAIMING(query, answer)                                                              \
  for (set_variable("FAULTY_DRIVER_CLAIMS", query, #answer); getenv("FAULTY_DRIVER_CLAIMS"); \
       unsetenv("FAULTY_DRIVER_CLAIMS"))

static size_t limit(cl_device_info name) {
  size_t value = 0;
  clGetDeviceInfo(device, name, sizeof value, &value, NULL);
  return value;
}

static cl_mem new_buffer(cl_mem_flags flags, size_t size) {
  return clCreateBuffer(context, flags, size, NULL, NULL);
}

static cl_program built(const char* options) {
  cl_program made = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  if (options) clBuildProgram(made, 1, &device, options, NULL, NULL);
  return made;
}

static void start(const char* options) {
  const int n = 7;
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueue(context, device, 0, NULL);
  buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4000, host, NULL);
  program = built(options);
  pad = clCreateKernel(program, "pad", NULL);
  clSetKernelArg(pad, 0, sizeof buffer, &buffer);
  clSetKernelArg(pad, 1, sizeof n, &n);
}

/* clang-format off */
static void choose_devices(void) {
  cl_device_id found;
  const cl_context_properties own = (cl_context_properties)platform;
  const cl_context_properties once[] = {CL_CONTEXT_PLATFORM, own, 0};
  const cl_context_properties twice[] = {CL_CONTEXT_PLATFORM, own, CL_CONTEXT_PLATFORM, own, 0};
  const cl_queue_properties on_device[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE, 0};
  CASE("it asked for an accelerator; this platform has one CPU", CL_DEVICE_NOT_FOUND,
       clGetDeviceIDs, platform, CL_DEVICE_TYPE_ACCELERATOR, 1, &found, NULL);
  CASE("it asked for a GPU; this platform has one CPU", CL_DEVICE_NOT_FOUND,
       clCreateContextFromType, once, CL_DEVICE_TYPE_GPU, NULL, NULL, &error);
  CASE("0x400 is no type of device", CL_INVALID_DEVICE_TYPE,
       clGetDeviceIDs, platform, 0x400, 1, &found, NULL);
  CASE("it leaves no room for the answer", CL_INVALID_VALUE,
       clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, 0, &found, NULL);
  STAGED(VALID, CL_DEVICE_NOT_FOUND, clGetDeviceIDs, platform, CL_DEVICE_TYPE_CPU, 1, &found, NULL);
  CASE("the list of devices is empty", CL_INVALID_VALUE,
       clCreateContext, once, 0, &device, NULL, NULL, &error);
  CASE("it has data for a callback, and no callback", CL_INVALID_VALUE,
       clCreateContext, once, 1, &device, NULL, host, &error);
  CASE("the property 0x1084 is given twice", CL_INVALID_PROPERTY,
       clCreateContext, twice, 1, &device, NULL, NULL, &error);
  CLAIMING(CL_DEVICE_AVAILABLE, 0)
    CASE("the device says that it is not available", CL_DEVICE_NOT_AVAILABLE,
         clCreateContext, once, 1, &device, NULL, NULL, &error);
  CASE("the device is NULL", CL_INVALID_DEVICE, clCreateCommandQueue, context, NULL, 0, &error);
  CLAIMING(CL_DEVICE_QUEUE_PROPERTIES, 2)
    CASE("it asks for an out-of-order queue, which this device lacks", CL_INVALID_QUEUE_PROPERTIES,
         clCreateCommandQueue, context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, &error);
  STAGED("it asks for a queue on the device without CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE",
         CL_INVALID_VALUE, clCreateCommandQueueWithProperties, context, device, on_device, &error);
}

static void make_buffers(void) {
  const cl_buffer_create_type region = CL_BUFFER_CREATE_TYPE_REGION;
  cl_mem part = clCreateSubBuffer(buffer, 0, region, SIZES(0, 64), NULL);
  cl_mem read_only = new_buffer(CL_MEM_READ_ONLY, 96);
  CASE("the flags CL_MEM_WRITE_ONLY and CL_MEM_READ_ONLY exclude each other", CL_INVALID_VALUE,
       clCreateBuffer, context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, NULL, &error);
  CASE("it has the flag CL_MEM_COPY_HOST_PTR, and no host pointer", CL_INVALID_HOST_PTR,
       clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, 4, NULL, &error);
  CASE("it has a host pointer, and no flag that uses one", CL_INVALID_HOST_PTR,
       clCreateBuffer, context, 0, 4, host, &error);
  CASE("the size is 0", CL_INVALID_BUFFER_SIZE, clCreateBuffer, context, 0, 0, NULL, &error);
  CLAIMING(CL_DEVICE_MAX_MEM_ALLOC_SIZE, 2147483648)
    CASE("2.125 GiB .2281701376 bytes. in one buffer; the limit is 2 GiB. The program held 4 KiB .*",
         CL_INVALID_VALUE, clCreateBuffer, context, 0, (size_t)17 << 27, NULL, &error);
  CASE("1 PiB in one buffer; the limit is .*", CL_INVALID_BUFFER_SIZE,
       clCreateBuffer, context, 0, (size_t)1 << 50, NULL, &error);
  STAGED(VALID, CL_INVALID_BUFFER_SIZE, clCreateBuffer, context, 0, 4, NULL, &error);
  STAGED("", CL_INVALID_VALUE, clCreateBuffer, context, 1 << 20, 4, host, &error);
  CASE("the buffer is itself a sub-buffer", CL_INVALID_MEM_OBJECT,
       clCreateSubBuffer, part, 0, region, SIZES(0, 4), &error);
  CASE("it has the flag CL_MEM_USE_HOST_PTR, which only its parent may have", CL_INVALID_VALUE,
       clCreateSubBuffer, buffer, CL_MEM_USE_HOST_PTR, region, SIZES(0, 4), &error);
  CASE("it asks for CL_MEM_READ_WRITE, and its parent has CL_MEM_READ_ONLY", CL_INVALID_VALUE,
       clCreateSubBuffer, read_only, CL_MEM_READ_WRITE, region, SIZES(0, 4), &error);
  CASE("0x7 is no way to make a sub-buffer", CL_INVALID_VALUE,
       clCreateSubBuffer, buffer, 0, 7, SIZES(0, 4), &error);
  CASE("the sub-buffer's offset 4 is no multiple of \\d+ bytes", CL_MISALIGNED_SUB_BUFFER_OFFSET,
       clCreateSubBuffer, buffer, 0, region, SIZES(4, 4), &error);
  CASE("4001 bytes at offset 0 do not fit in the buffer of 4000 bytes", CL_INVALID_VALUE,
       clCreateSubBuffer, buffer, 0, region, SIZES(0, 4001), &error);
  STAGED(VALID, CL_INVALID_VALUE, clCreateSubBuffer, buffer, 0, region, SIZES(0, 4000), &error);
}

static void transfer(void) {
  cl_context other = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_mem foreign = clCreateBuffer(other, 0, 64, NULL, NULL);
  cl_mem hidden = new_buffer(CL_MEM_HOST_NO_ACCESS, 64);
  cl_mem shown = new_buffer(0, 64), released = new_buffer(0, 64);
  cl_event none = NULL, write = NULL;
  const size_t zero[3] = {0};
  clEnqueueWriteBuffer(queue, buffer, 1, 0, 4, host, 0, NULL, &write);
  clReleaseMemObject(released);
  STAGED("the buffer had been released", CL_INVALID_MEM_OBJECT,
         clEnqueueReadBuffer, queue, released, 1, 0, 4, host, NO_WAIT);
  CASE("the buffer is NULL", CL_INVALID_MEM_OBJECT, clEnqueueReadBuffer, queue, NULL, 1, 0, 4, host, NO_WAIT);
  CASE("the host pointer is NULL", CL_INVALID_VALUE,
       clEnqueueReadBuffer, queue, buffer, 1, 0, 4, NULL, NO_WAIT);
  CASE("the buffer belongs to another context than the queue", CL_INVALID_CONTEXT,
       clEnqueueReadBuffer, queue, foreign, 1, 0, 4, host, NO_WAIT);
  CASE("the wait list is NULL, and its length is 1", CL_INVALID_EVENT_WAIT_LIST,
       clEnqueueReadBuffer, queue, buffer, 1, 0, 4, host, 1, NULL, NULL);
  CASE("the event at position 0 is NULL", CL_INVALID_EVENT_WAIT_LIST,
       clEnqueueReadBuffer, queue, buffer, 1, 0, 4, host, 1, &none, NULL);
  CASE("4000 bytes at offset 4 do not fit in the buffer of 4000 bytes", CL_INVALID_VALUE,
       clEnqueueReadBuffer, queue, buffer, 1, 4, 4000, host, NO_WAIT);
  STAGED(VALID, CL_INVALID_VALUE, clEnqueueReadBuffer, queue, buffer, 1, 4, 3996, host, 1, &write, NULL);
  STAGED("", -1234, clEnqueueReadBuffer, queue, buffer, 1, 0, 4, host, NO_WAIT);
  STAGED("8 bytes at offset 18446744073709551612 do not fit .*", CL_INVALID_VALUE,
         clEnqueueWriteBuffer, queue, buffer, 1, SIZE_MAX - 3, 8, host, NO_WAIT);
  CASE("the size is 0", CL_INVALID_VALUE, clEnqueueWriteBuffer, queue, buffer, 1, 0, 0, host, NO_WAIT);
  CASE("the host writes memory that was made with CL_MEM_HOST_NO_ACCESS", CL_INVALID_OPERATION,
       clEnqueueWriteBuffer, queue, hidden, 1, 0, 4, host, NO_WAIT);
  CASE("the source and the target overlap", CL_MEM_COPY_OVERLAP,
       clEnqueueCopyBuffer, queue, buffer, buffer, 0, 7, 8, NO_WAIT);
  CASE("65 bytes at offset 0 do not fit in the target of 64 bytes", CL_INVALID_VALUE,
       clEnqueueCopyBuffer, queue, buffer, hidden, 0, 0, 65, NO_WAIT);
  STAGED(VALID, CL_MEM_COPY_OVERLAP, clEnqueueCopyBuffer, queue, buffer, buffer, 0, 8, 8, NO_WAIT);
  STAGED("the pattern has 12 bytes, which is no power of two up to 128", CL_INVALID_VALUE,
         clEnqueueFillBuffer, queue, buffer, host, 12, 0, 24, NO_WAIT);
  STAGED("the size 10 is no multiple of the pattern's 4 bytes", CL_INVALID_VALUE,
         clEnqueueFillBuffer, queue, buffer, host, 4, 0, 10, NO_WAIT);
  CASE("CL_MAP_WRITE_INVALIDATE_REGION excludes .*", CL_INVALID_VALUE,
       clEnqueueMapBuffer, queue, hidden, 1, 5, 0, 4, NO_WAIT, &error);
  CASE("the memory is not mapped", CL_INVALID_VALUE, clEnqueueUnmapMemObject, queue, buffer, host, NO_WAIT);
  char* mapped = clEnqueueMapBuffer(queue, shown, 1, CL_MAP_READ, 0, 64, NO_WAIT, NULL);
  CASE("the pointer is not that of a mapping of this memory", CL_INVALID_VALUE,
       clEnqueueUnmapMemObject, queue, shown, mapped + 64, NO_WAIT);
  CASE("region.2. is 0", CL_INVALID_VALUE, clEnqueueReadBufferRect, queue, buffer, 1, zero, zero,
       SIZES(8, 8, 0), 0, 0, 0, 0, host, NO_WAIT);
  CASE("the host's row pitch is 4, and must be at least 8", CL_INVALID_VALUE,
       clEnqueueReadBufferRect, queue, buffer, 1, zero, zero, SIZES(8, 8, 1), 0, 0, 4, 0, host, NO_WAIT);
  CASE("the buffer's slice pitch 65 is no multiple of 8", CL_INVALID_VALUE,
       clEnqueueReadBufferRect, queue, buffer, 1, zero, zero, SIZES(8, 8, 2), 0, 65, 0, 0, host, NO_WAIT);
  CASE("3908 bytes at offset 100 do not fit in the buffer of 4000 bytes", CL_INVALID_VALUE,
       clEnqueueReadBufferRect, queue, buffer, 1, SIZES(0, 1, 0), zero, SIZES(8, 40, 1), 100, 0, 0, 0,
       host, NO_WAIT);
  CASE("the copy is within one buffer, and its pitches differ", CL_INVALID_VALUE,
       clEnqueueCopyBufferRect, queue, buffer, buffer, zero, SIZES(0, 50, 0), SIZES(8, 2, 1), 8, 0, 16,
       0, NO_WAIT);
  CASE("the source and the target overlap", CL_MEM_COPY_OVERLAP, clEnqueueCopyBufferRect, queue,
       buffer, buffer, zero, SIZES(4, 0, 0), SIZES(8, 2, 1), 16, 0, 16, 0, NO_WAIT);
  CASE("the event's queue does not measure time", CL_PROFILING_INFO_NOT_AVAILABLE,
       clGetEventProfilingInfo, write, CL_PROFILING_COMMAND_END, 8, host, NULL);
}

static void ask_and_build(void) {
  cl_command_queue timed = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
  cl_event gate = clCreateUserEvent(context, NULL), waiting;
  const unsigned char* stale = (const unsigned char*)source;
  clEnqueueMarkerWithWaitList(timed, 1, &gate, &waiting);
  CASE("the event's command has not ended", CL_PROFILING_INFO_NOT_AVAILABLE,
       clGetEventProfilingInfo, waiting, CL_PROFILING_COMMAND_END, 8, host, NULL);
  clSetUserEventStatus(gate, CL_COMPLETE);
  CASE("the answer takes \\d+ bytes, and there is room for 2", CL_INVALID_VALUE,
       clGetDeviceInfo, device, CL_DEVICE_VERSION, 2, host, NULL);
  CASE("the program still has kernels, \\d in all", CL_INVALID_OPERATION,
       clBuildProgram, program, 0, NULL, "-cl-kernel-arg-info", NULL, NULL);
  CASE("the list of devices is NULL, and its length is 1", CL_INVALID_VALUE,
       clBuildProgram, built(NULL), 1, NULL, "", NULL, NULL);
  CASE("the driver does not take the binary, .*", CL_INVALID_BINARY,
       clCreateProgramWithBinary, context, 1, &device, SIZES(64), &stale, NULL, &error);
}

static void use_images(void) {
  const cl_image_format rgba = {CL_RGBA, CL_UNORM_INT8}, floats = {CL_RGBA, CL_FLOAT};
  const cl_image_format rgb = {CL_RGB, CL_FLOAT};
  const cl_mem_object_type flat = CL_MEM_OBJECT_IMAGE2D;
  const size_t zero[3] = {0}, whole[] = {16, 8, 1};
  cl_mem image = clCreateImage2D(context, CL_MEM_WRITE_ONLY, &rgba, 16, 8, 0, NULL, NULL);
  cl_mem other = clCreateImage2D(context, 0, &floats, 16, 8, 0, NULL, NULL);
  cl_kernel paint = clCreateKernel(program, "paint", NULL);
#define IMAGE(...) clCreateImage, context, 0, &rgba, &(cl_image_desc){__VA_ARGS__}, NULL, &error
#define IMAGE_CASE(...) CASE(__VA_ARGS__)
  CLAIMING(CL_DEVICE_IMAGE_SUPPORT, 0)
    IMAGE_CASE("the device has no images", CL_INVALID_OPERATION, IMAGE(flat, 4, 4));
  IMAGE_CASE("0x0 is no type of image", CL_INVALID_IMAGE_DESCRIPTOR, IMAGE(0, 4, 4));
  IMAGE_CASE("it asks for 0 mipmap levels and 4 samples", CL_INVALID_IMAGE_DESCRIPTOR,
             IMAGE(flat, 4, 4, .num_samples = 4));
  IMAGE_CASE("the image's height is 1000000; the device takes 1 to \\d+", CL_INVALID_IMAGE_SIZE,
             IMAGE(flat, 4, 1000000));
  CLAIMING(CL_DEVICE_MAX_MEM_ALLOC_SIZE, 1048576)
    IMAGE_CASE("4 MiB in one image; the limit is 1 MiB. .*", CL_INVALID_IMAGE_SIZE,
               IMAGE(flat, 1024, 1024));
  IMAGE_CASE("it has a pitch of 16, and no host pointer", CL_INVALID_IMAGE_DESCRIPTOR,
             IMAGE(flat, 4, 4, .image_row_pitch = 16));
  IMAGE_CASE("the image takes 4004 bytes; its buffer has 4000 bytes", CL_INVALID_IMAGE_SIZE,
             IMAGE(CL_MEM_OBJECT_IMAGE1D_BUFFER, 1001, .buffer = buffer));
  CASE("the device has no such image in CL_RGB with CL_FLOAT", CL_IMAGE_FORMAT_NOT_SUPPORTED,
       clCreateImage2D, context, 0, &rgb, 4, 4, 0, NULL, &error);
  CASE("the row pitch is 4, and must be at least 16", CL_INVALID_IMAGE_SIZE,
       clCreateImage2D, context, CL_MEM_COPY_HOST_PTR, &rgba, 4, 4, 4, host, &error);
  STAGED(VALID, CL_IMAGE_FORMAT_NOT_SUPPORTED, clCreateImage2D, context, 0, &rgba, 4, 4, 0, NULL, &error);
  CASE("the image is a buffer", CL_INVALID_MEM_OBJECT,
       clEnqueueWriteImage, queue, buffer, 1, zero, whole, 0, 0, host, NO_WAIT);
  CASE("the slice pitch is 512, and the image has no slices", CL_INVALID_VALUE,
       clEnqueueReadImage, queue, image, 1, zero, whole, 0, 512, host, NO_WAIT);
  CASE("in dimension 1, 8 pixels from 1 on do not fit in the image, which has 8", CL_INVALID_VALUE,
       clEnqueueReadImage, queue, image, 1, SIZES(0, 1, 0), whole, 0, 0, host, NO_WAIT);
  STAGED(VALID, CL_INVALID_VALUE, clEnqueueReadImage, queue, image, 1, zero, whole, 64, 0, host, NO_WAIT);
  CASE("the source has CL_RGBA with CL_UNORM_INT8, and the target CL_RGBA with CL_FLOAT",
       CL_IMAGE_FORMAT_MISMATCH, clEnqueueCopyImage, queue, image, other, zero, zero, whole, NO_WAIT);
  CASE("the source and the target overlap", CL_MEM_COPY_OVERLAP,
       clEnqueueCopyImage, queue, image, image, zero, SIZES(1, 1, 0), SIZES(2, 2, 1), NO_WAIT);
  CASE("2048 bytes at offset 2000 do not fit in the buffer of 4000 bytes", CL_INVALID_VALUE,
       clEnqueueCopyImageToBuffer, queue, other, buffer, zero, whole, 2000, NO_WAIT);
  CASE("region.2. is 0", CL_INVALID_VALUE,
       clEnqueueCopyBufferToImage, queue, buffer, image, 0, zero, SIZES(1, 1, 0), NO_WAIT);
  CASE("the colour is NULL", CL_INVALID_VALUE,
       clEnqueueFillImage, queue, image, NULL, zero, whole, NO_WAIT);
  CASE("the place for the row pitch is NULL", CL_INVALID_VALUE,
       clEnqueueMapImage, queue, image, 1, CL_MAP_READ, zero, whole, NULL, NULL, NO_WAIT, &error);
  CASE("argument 0 .picture. takes an image, and got a buffer", CL_INVALID_MEM_OBJECT,
       clSetKernelArg, paint, 0, sizeof buffer, &buffer);
  CASE("argument 0 .picture. is read_only, and its image has CL_MEM_WRITE_ONLY", CL_INVALID_ARG_VALUE,
       clSetKernelArg, paint, 0, sizeof image, &image);
}

static void set_arguments(void) {
  cl_program unbuilt = built(NULL);
  cl_kernel spare = clCreateKernel(program, "spare", NULL), few[1];
  cl_kernel tile = clCreateKernel(program, "tile", NULL);
  CASE("the program has not been built for the device", CL_INVALID_PROGRAM_EXECUTABLE,
       clCreateKernel, unbuilt, "pad", &error);
  CASE("the program has no kernel pa; it has .*pad.*", CL_INVALID_KERNEL_NAME,
       clCreateKernel, program, "pa", &error);
  STAGED(VALID, CL_INVALID_KERNEL_NAME, clCreateKernel, program, "pad", &error);
  CASE("the program has \\d kernels, and there is room for 1", CL_INVALID_VALUE,
       clCreateKernelsInProgram, program, 1, few, NULL);
  CASE("there is no argument 2; the kernel has 2", CL_INVALID_ARG_INDEX, clSetKernelArg, spare, 2, 4, host);
  CASE("argument 1 .n. takes 4 bytes, and got 8", CL_INVALID_ARG_SIZE, clSetKernelArg, spare, 1, 8, host);
  CASE("argument 1 .n. takes a value, and got NULL", CL_INVALID_ARG_VALUE, clSetKernelArg, spare, 1, 4, NULL);
  STAGED(VALID, CL_INVALID_ARG_SIZE, clSetKernelArg, spare, 1, 4, host);
  CASE("argument 0 .part. is local memory, and got a value", CL_INVALID_ARG_VALUE,
       clSetKernelArg, tile, 0, 4, host);
  CASE("argument 0 .part. is local memory, and got the size 0", CL_INVALID_ARG_SIZE,
       clSetKernelArg, tile, 0, 0, NULL);
}

#define LAUNCH(pattern, status, kernel, dimensions, offset, global, local) \
  CASE(pattern, status, clEnqueueNDRangeKernel, queue, kernel, dimensions, offset, global, local, NO_WAIT)

static void launch_wrongly(void) {
  const cl_int group = CL_INVALID_WORK_GROUP_SIZE;
  const size_t most = limit(CL_DEVICE_MAX_WORK_GROUP_SIZE);
  cl_kernel spare = clCreateKernel(program, "spare", NULL);
  cl_kernel fixed = clCreateKernel(program, "fixed", NULL);
  clSetKernelArg(spare, 0, sizeof buffer, &buffer);
  LAUNCH("argument 1 .n. was never set", CL_INVALID_KERNEL_ARGS, spare, 1, NULL, SIZES(8), NULL);
  LAUNCH("it has 0 dimensions; the device takes 1 to 3", CL_INVALID_WORK_DIMENSION,
         pad, 0, NULL, SIZES(8), NULL);
  LAUNCH("the global size is 0 or missing, .*", CL_INVALID_GLOBAL_WORK_SIZE, pad, 1, NULL, SIZES(0), NULL);
  CLAIMING(CL_DEVICE_ADDRESS_BITS, 32)
    LAUNCH("the global size 4294967296 does not fit in the device's 32 bits",
           CL_INVALID_GLOBAL_WORK_SIZE, pad, 1, NULL, SIZES(1UL << 32), NULL);
  LAUNCH("the offset 18446744073709551615 and the global size 8 together do not fit .*",
         CL_INVALID_GLOBAL_OFFSET, pad, 1, SIZES(SIZE_MAX), SIZES(8), NULL);
  LAUNCH("the group size is 0 in dimension 1", group, pad, 2, NULL, SIZES(8, 8), SIZES(8, 0));
  LAUNCH("the group size is 8; the kernel's reqd_work_group_size is 4 x 2 x 1", group,
         fixed, 1, NULL, SIZES(8), SIZES(8));
  LAUNCH("no group size is given; the kernel's reqd_work_group_size is 4 x 2 x 1", group,
         fixed, 2, NULL, SIZES(8, 8), NULL);
  LAUNCH("a group of \\d+ x 2 has \\d+ work-items; the device's limit is \\d+", group,
         pad, 2, NULL, SIZES(most, 2), SIZES(most, 2));
  CLAIMING(CL_KERNEL_WORK_GROUP_SIZE, 16)
    LAUNCH("a group of 8 x 4 has 32 work-items; this kernel's limit is 16, though .*", group,
           pad, 2, NULL, SIZES(8, 4), SIZES(8, 4));
  CLAIMING(CL_DEVICE_MAX_WORK_ITEM_SIZES, 4)
    LAUNCH("the group size is 8 in dimension 0; the device's limit there is 4",
           CL_INVALID_WORK_ITEM_SIZE, pad, 1, NULL, SIZES(8), SIZES(8));
  LAUNCH("the global size 500 is no multiple of the group size 8.*", group,
         pad, 1, NULL, SIZES(500), SIZES(8));
  CLAIMING(CL_KERNEL_WORK_GROUP_SIZE, 4)
    LAUNCH("the global size 500 is no multiple of .*", group, spare, 1, NULL, SIZES(500), SIZES(8));
  CLAIMING(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, 1)
    LAUNCH("the global size 9 x 9 is no multiple of the group size 3 x 2, which this device allows "
           "only with -cl-std=CL2.0 or later", CL_INVALID_VALUE, pad, 2, NULL, SIZES(9, 9), SIZES(3, 2));
  if (is_staged) LAUNCH(VALID, group, fixed, 2, NULL, SIZES(8, 8), SIZES(4, 2));
}

/* After these errors the device may be down, so no later call counts as valid. */
static void exhaust_resources(void) {
  cl_kernel tile = clCreateKernel(program, "tile", NULL);
  cl_event failed = clCreateUserEvent(context, NULL);
  clSetKernelArg(tile, 0, 2048, NULL);
  clSetKernelArg(tile, 1, sizeof buffer, &buffer);
  CLAIMING(CL_DEVICE_LOCAL_MEM_SIZE, 1024)
    LAUNCH("it needs 2048 bytes of local memory; the limit is 1024 bytes", CL_OUT_OF_RESOURCES,
           tile, 1, NULL, SIZES(8), NULL);
  CLAIMING(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, 1024)
    LAUNCH("argument 1 .table. is 4000 bytes of constant memory; the limit is 1024 bytes",
           CL_OUT_OF_RESOURCES, tile, 1, NULL, SIZES(8), NULL);
  new_buffer(0, 3 << 20);
  STAGED("It asked for 1 MiB, and held 3.0\\d+ MiB in buffers and images; the device has .*B",
         CL_MEM_OBJECT_ALLOCATION_FAILURE, clCreateBuffer, context, 0, 1 << 20, NULL, &error);
  STAGED("", CL_INVALID_VALUE, clEnqueueWriteBuffer, queue, buffer, 1, 0, 4, host, NO_WAIT);
  clSetUserEventStatus(failed, -1);
  CASE("the command of event 0 in the wait list has failed",
       CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, clWaitForEvents, 1, &failed);
}
/* clang-format on */

static void make_all_calls(void) {
  clGetPlatformIDs(1, &platform, NULL);
  start("-cl-kernel-arg-info");
  choose_devices();
  make_buffers();
  transfer();
  ask_and_build();
  if (limit(CL_DEVICE_IMAGE_SUPPORT)) use_images();
  set_arguments();
  launch_wrongly();
  exhaust_resources();
}

static cl_int launch(size_t local) {
  return clEnqueueNDRangeKernel(queue, pad, 1, NULL, SIZES(500), &local, NO_WAIT);
}

/* Asks the first platform for the device of the second. */
static void mix_platforms(void) {
  cl_platform_id both[2];
  cl_device_id devices[2] = {device};
  clGetPlatformIDs(2, both, NULL);
  clGetDeviceIDs(both[1], CL_DEVICE_TYPE_ALL, 1, &devices[1], NULL);
  REFUSE(CL_INVALID_DEVICE, "clCreateContext");
  clCreateContext(NULL, 2, devices, NULL, NULL, NULL);
  REFUSE(CL_INVALID_DEVICE, "clCreateCommandQueue");
  clCreateCommandQueue(context, devices[1], 0, NULL);
}

/* Each word is a step. A number is the exit status. */
static int act(char** steps) {
  clGetPlatformIDs(1, &platform, NULL);
  for (;; ++steps) {
#define ON(word) if (!strcmp(*steps, word))
    if (**steps <= '9') return atoi(*steps);
    ON("gpu") clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL);
    ON("gpu-context") clCreateContextFromType(NULL, CL_DEVICE_TYPE_GPU, NULL, NULL, NULL);
    ON("start") start("-w");
    ON("mix") mix_platforms();
    ON("uneven") launch(8);
    ON("even") launch(4);
    ON("refuse") REFUSE(-54, "clEnqueueNDRangeKernel");
    ON("read") clEnqueueReadBuffer(queue, buffer, 1, 0, 4, host, NO_WAIT);
    ON("query") clGetDeviceInfo(device, 0, 0, NULL, NULL);
    ON("huge") buffer = new_buffer(0, (size_t)1 << 50);
    ON("small") new_buffer(0, 4);
    ON("wide") clSetKernelArg(pad = clCreateKernel(program, "pad", NULL), 1, 8, host);
    ON("rebuild") clBuildProgram(program, 0, NULL, "-w", NULL, NULL);
    ON("pointer") clSetKernelArg(pad, 0, sizeof(cl_mem), &(char*){host});
    ON("release") clReleaseMemObject(buffer), REFUSE(-5, "clEnqueueReadBuffer");
    ON("tidy") clFinish(queue), clReleaseKernel(pad);
    ON("linger") sleep(4);
    ON("crash") abort();
  }
}

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  setvbuf(stdout, NULL, _IONBF, 0);
  is_staged = !strcmp(argv[1], "staged");
  if (!is_staged && strcmp(argv[1], "real") != 0) return act(argv + 1);
  done = mmap(NULL, sizeof *done, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  for (int status = 1, before = -1; status != 0 && *done > before;) {
    before = *done;
    if (fork() == 0) {
      alarm(60);
      make_all_calls();
      _exit(0);
    }
    wait(&status);
  }
  return 0;
}

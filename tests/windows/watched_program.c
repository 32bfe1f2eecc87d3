/* An application for 'clprobe.exe watch'. Each argument is a task, or a kernel to launch. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

enum { count = 64, rounds = 300 };
static const char* source =
    "#define ID get_global_id(0)\n"
    "#define ME get_local_id(0)\n"
    "kernel void twice(global int* out, global int* in) { out[ID] = 2 * in[ID]; }\n"
    "kernel void overread(global int* out, global int* in) { out[ID] = in[ID + 1]; }\n"
    "kernel void tree_sum(global int* out, global int* in) {\n"
    "  local int tile[8];\n"
    "  tile[ME] = in[ID];\n"
    "  barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  for (size_t step = 1; step < get_local_size(0); step *= 2) {\n"
    "    if (ME % (2 * step) == 0) tile[ME] += tile[ME + step];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  }\n"
    "  if (ME == 0) out[get_group_id(0)] = tile[0];\n"
    "}\n";

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_mem memory;
static int data[count];

static void must(cl_int status) {
  if (status != CL_SUCCESS) printf("error %d\n", status), exit(1);
}

static cl_mem ramp(void) {
  int values[count];
  for (int i = 0; i < count; i++) values[i] = i;
  return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
}

static void start(void) {
  cl_platform_id platform;
  must(clGetPlatformIDs(1, &platform, NULL));
  must(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueue(context, device, 0, NULL);
  memory = ramp();
}

static void launch(const char* text, const char* name, size_t group) {
  cl_program program = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
  must(clBuildProgram(program, 0, NULL, "-I headers", NULL, NULL));
  cl_kernel kernel = clCreateKernel(program, name, NULL);
  const cl_mem in = ramp();
  const size_t global = count;
  must(clSetKernelArg(kernel, 0, sizeof memory, &memory));
  must(clSetKernelArg(kernel, 1, sizeof in, &in));
  must(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &group, 0, NULL, NULL));
  must(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, sizeof data, data, 0, NULL, NULL));
  printf("%s: %d %d\n", name, data[0], data[1]);
  fflush(stdout);
}

static void uneven(void) { launch(source, "twice", 7); }
static void misspelt(void) { launch("kernel void lost(global int* a) { *a = nowhere; }", "lost", 8); }
static void included(void) {
  launch("#include \"factor.h\"\nkernel void scaled(global int* out, global int* in) {\n"
         "  out[get_global_id(0)] = FACTOR * in[get_global_id(0)]; }",
         "scaled", 8);
  remove("headers/factor.h");
}

static cl_event send(const int* from) {
  cl_event event;
  must(clEnqueueWriteBuffer(queue, memory, CL_FALSE, 0, sizeof data, from, 0, NULL, &event));
  return event;
}
static void finish(void) { must(clFinish(queue)); }
static void refill(void) { send(data), data[5]++, finish(); }
static void free_early(void) {
  int* block = VirtualAlloc(NULL, sizeof data, MEM_COMMIT, PAGE_READWRITE);
  send(block), clFlush(queue), Sleep(500), VirtualFree(block, 0, MEM_RELEASE), finish();
}
static void lose_events(void) {
  for (int i = 0; i < rounds; i++) send(data), finish();
}
static void keep_events(void) {
  cl_event* kept = calloc(rounds, sizeof *kept);
  for (int i = 0; i < rounds; i++) kept[i] = send(data), finish();
}
static void release_twice(void) {
  const cl_mem own = ramp();
  clReleaseMemObject(own), clReleaseMemObject(own);
}
static void await_read(void) {
  must(clEnqueueReadBuffer(queue, memory, CL_FALSE, 0, sizeof data, data, 0, NULL, NULL));
  finish(), data[0]++;
}

static void echo(void) {
  for (int letter; (letter = getchar()) != EOF;) putchar(letter);
  fputs("on stderr\n", stderr);
}
static void show_line(void) {
  for (const wchar_t* at = wcsstr(GetCommandLineW(), L"line"); *at; at++) printf("%x ", *at);
  exit(131);
}
static LONG WINAPI end_without_dialog(EXCEPTION_POINTERS* fault) {
  return TerminateProcess(GetCurrentProcess(), fault->ExceptionRecord->ExceptionCode);
}
static void crash(void) { SetUnhandledExceptionFilter(end_without_dialog), *(volatile int*)0 = 1; }
static void sleep_on(void) { Sleep(INFINITE); }

static void start_child(wchar_t* line) {
  wchar_t self[MAX_PATH];
  STARTUPINFOW startup = {sizeof startup};
  PROCESS_INFORMATION child;
  GetModuleFileNameW(NULL, self, MAX_PATH);
  must(!CreateProcessW(self, line, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child));
  WaitForSingleObject(child.hProcess, INFINITE);
}
static void child(void) { start_child((wchar_t[]){L"child twice"}); }
static void sleeping_child(void) { start_child((wchar_t[]){L"child twice sleep"}); }
static HANDLE childs_end(void) { return CreateEventA(NULL, TRUE, FALSE, "clprobe-test-child"); }
static void tell_parent(void) { finish(), SetEvent(childs_end()); }
static void old_style_child(void) {
  HANDLE end = childs_end();
  must(WinExec("starter.exe plugin.dll overread tell-parent", SW_HIDE) < 32);
  WaitForSingleObject(end, INFINITE);
}

static const struct {
  const char* name;
  void (*run)(void);
} tasks[] = {{"uneven", uneven},
             {"misspelt", misspelt},
             {"included", included},
             {"refill", refill},
             {"free-early", free_early},
             {"lose-events", lose_events},
             {"keep-events", keep_events},
             {"release-twice", release_twice},
             {"await-read", await_read},
             {"echo", echo},
             {"line", show_line},
             {"crash", crash},
             {"sleep", sleep_on},
             {"child", child},
             {"tell-parent", tell_parent},
             {"old-style-child", old_style_child},
             {"sleeping-child", sleeping_child}};

/* The tests also build this file as a library, which another program loads. */
__declspec(dllexport) int run(char** words) {
  start();
  for (; *words; words++) {
    size_t i = 0;
    while (i < ARRAYSIZE(tasks) && strcmp(tasks[i].name, *words)) i++;
    i < ARRAYSIZE(tasks) ? tasks[i].run() : launch(source, *words, 8);
  }
  return 0;
}

int main(int argc, char** argv) { return run(argv + 1); }

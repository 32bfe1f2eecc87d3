/* Helpers for reproducers, in C99. A reproducer gets those whose names it uses. Each starts at a
   line "//@ name", and may use the ones above it. */

//@ expect
#define expect(holds, ...) ((holds) ? (void)0 : (printf("FAILED: " __VA_ARGS__), puts(""), exit(1)))

//@ CHECK
#define CHECK(call) \
  expect((error = (call)) == CL_SUCCESS, "line %d: expected CL_SUCCESS, got %d", __LINE__, error)
static cl_int error;

//@ pick_device
static cl_platform_id platform;
static cl_device_id device;
static void pick_device(const char* wanted) {
  cl_platform_id platforms[17] = {0};
  clGetPlatformIDs(16, platforms, NULL);
  for (int i = 0; (platform = platforms[i / 16]); i++) {
    cl_device_id devices[16] = {0};
    char name[800] = "";
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 16, devices, NULL);
    if (!(device = devices[i % 16])) continue;
    clGetDeviceInfo(device, CL_DEVICE_NAME, 255, name, NULL);
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, 255, strchr(strcat(name, ", "), 0), NULL);
    clGetDeviceInfo(device, CL_DRIVER_VERSION, 255, strchr(strcat(name, " "), 0), NULL);
    fprintf(stderr, "%s %s\n", strstr(name, wanted) ? "Using" : "Passing over", name);
    if (strstr(name, wanted)) return;
  }
  exit(2);
}

//@ logged
static cl_int logged(cl_program program, cl_int status) {
  static char log[65536];
  if (status == CL_SUCCESS) return status;
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log - 1, log, NULL);
  puts(log);
  return status;
}

//@ give_up_after
/* Ends a program that hangs. It has its own copy of stdout, which a capture leaves alone. */
static int hang_output;
static void report_hang(int unused) {
  static const char words[] = "FAILED: it hangs\n";
  unused = (int)write(hang_output, words, sizeof words - 1);
  _exit(1);
}
#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
static void CALLBACK on_timer(void* data, BOOLEAN fired) { report_hang(0); }
#endif
static void give_up_after(unsigned seconds) {
  hang_output = dup(1);
#ifdef _WIN32
  CreateTimerQueueTimer(&(HANDLE){0}, NULL, on_timer, NULL, seconds * 1000, 0, 0);
#else
  signal(SIGALRM, report_hang);
  alarm(seconds);
#endif
}

//@ within
/* -0 counts as below +0, and a NaN stands for every NaN. */
static int within(double value, double low, double high) {
  if (isnan(low)) return isnan(value);
  if (value == 0 && (signbit(value) ? !signbit(low) : signbit(high))) return 0;
  return low <= value && value <= high;
}

//@ SORT
#define SORT(values, count)                                         \
  for (size_t i = 1; i < count; i++)                                \
    for (size_t j = i; j > 0 && (values)[j] < (values)[j - 1]; j--) \
  (values)[j] ^= (values)[j - 1], (values)[j - 1] ^= (values)[j], (values)[j] ^= (values)[j - 1]

//@ EXPECT_SAME
#define EXPECT_SAME(what, got, expected)                                                 \
  expect((cl_ulong)(got) == (cl_ulong)(expected), "%s: expected %#llx, got %#llx", what, \
         (unsigned long long)(expected), (unsigned long long)(got))

//@ expect_not_after
static void expect_not_after(const char* what, unsigned long long first,
                             unsigned long long second) {
  expect(first <= second, "%s: expected a rising order, got %llu before %llu", what, first, second);
}

//@ expect_success
static void expect_success(const char* what, cl_int status) {
  expect(status == CL_SUCCESS, "%s: expected CL_SUCCESS, got %d", what, status);
}

//@ expect_refused
static void expect_refused(const char* what, cl_int status) {
  expect(status != CL_SUCCESS, "%s: expected an error code, got CL_SUCCESS", what);
}

//@ expect_error
static void expect_error(const char* what, cl_int status, const cl_int* codes) {
  int i = 0;
  while (codes[i] != 0 && codes[i] != status) i++;
  expect(codes[i] != 0, "%s: expected the error code %d, got %d", what, codes[0], status);
}

//@ expect_text
static void expect_text(const char* what, const char* text, const char** choices) {
  int i = 0;
  while (choices[i] && !strstr(text, choices[i])) i++;
  expect(choices[i] != NULL, "%s: expected \"%s\", got \"%s\"", what, choices[0], text);
}

//@ expect_count
static void expect_count(const char* what, const char* text, const char* piece, int times) {
  int found = 0;
  for (const char* at = text; (at = strstr(at, piece)); at += strlen(piece)) found++;
  expect(found == times, "%s: expected \"%s\" %d times, got it %d times in \"%.500s\"", what, piece,
         times, found, text);
}

//@ tmpfile
#ifdef _WIN32
#define tmpfile() fopen(_tempnam(NULL, "clprobe-repro-"), "w+bD")
#endif

//@ mkdtemp
#ifdef _WIN32
#define mkdtemp(pattern) ((void)pattern, _tempnam(NULL, "clprobe-repro-"))
#define mkdir(path, mode) mkdir(path)
#endif

//@ begin_capture
static FILE* capture;
static int real_stdout, real_stderr;

static void begin_capture(void) {
  fflush(NULL);
  capture = tmpfile();
  real_stdout = dup(1);
  real_stderr = dup(2);
  dup2(fileno(capture), 1);
  dup2(fileno(capture), 2);
}

//@ end_capture
static char* end_capture(void) {
  fflush(NULL);
  dup2(real_stdout, 1);
  dup2(real_stderr, 2);
  fseek(capture, 0, SEEK_END);
  size_t size = (size_t)ftell(capture);
  char* text = calloc(size + 1, 1);
  rewind(capture);
  size = fread(text, 1, size, capture);
  return text;
}

//@ scratch_folder
static const char* scratch_folder(void) {
  static char folder[] = "/tmp/clprobe-repro-XXXXXX";
  static const char* made;
  return made ? made : (made = mkdtemp(folder));
}

//@ scratch_file
static void scratch_file(const char* name, const char* content) {
  char path[4096];
  snprintf(path, sizeof path, "%s/%s", scratch_folder(), name);
  for (char* slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
    *slash = '\0';
    mkdir(path, 0700);
  }
  FILE* file = fopen(path, "wb");
  expect(file && fputs(content, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
}

//@ with_scratch
static char* with_scratch(const char* options) {
  char* result = calloc(strlen(options) + 1, strlen(scratch_folder()));
  for (const char* mark; (mark = strstr(options, "$SCRATCH")); options = mark + 8) {
    strcat(strncat(result, options, (size_t)(mark - options)), scratch_folder());
  }
  return strcat(result, options);
}

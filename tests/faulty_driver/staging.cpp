#include "staging.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <iterator>
#include <sstream>

namespace faulty {

Table real;
cl_platform_id wrapped_platform = nullptr;

cl_int answer(std::string_view bytes, size_t room, void* value, size_t* size) {
  if (value != nullptr && room < bytes.size()) return CL_INVALID_VALUE;
  if (value != nullptr) bytes.copy(static_cast<char*>(value), bytes.size());
  if (size != nullptr) *size = bytes.size();
  return CL_SUCCESS;
}

void crash() {
  // PoCL has a handler of its own.
  std::signal(SIGSEGV, SIG_DFL);
  std::raise(SIGSEGV);
  std::abort();
}

void hang() {
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, nullptr);
  const auto child = fork();
  if (const char* path = std::getenv("FAULTY_DRIVER_HANGERS"); path != nullptr && child > 0) {
    std::FILE* file = std::fopen(path, "a");
    std::fprintf(file, "%d %d\n", getpid(), child);
    std::fclose(file);
  }
  while (true) pause();
}

long count_call() {
  std::FILE* file = std::fopen(std::getenv("FAULTY_DRIVER_COUNTER"), "a");
  std::fputc('.', file);
  const long count = std::ftell(file);
  std::fclose(file);
  return count;
}

bool contains(std::string_view text, std::string_view piece) {
  return text.find(piece) != std::string_view::npos;
}

std::vector<string> words_of(const string& text) {
  std::istringstream words(text);
  return {std::istream_iterator<string>(words), {}};
}

cl_program program_of(cl_kernel kernel) {
  cl_program program = nullptr;
  real.clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof program, &program, nullptr);
  return program;
}

string source_of(cl_program program) {
  return ask_text(real.clGetProgramInfo, program, CL_PROGRAM_SOURCE);
}

string name_of(cl_kernel kernel) {
  return ask_text(real.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
}

void add_to_logs(Table& table, std::function<string(const string&, const string&)> words) {
  static std::vector<decltype(words)> all_words;
  all_words.push_back(std::move(words));
  if (all_words.size() > 1) return;
  wrap<&Table::clGetProgramBuildInfo>(
      table, [](auto next, cl_program program, cl_device_id device, cl_uint name, auto... rest) {
        if (name != CL_PROGRAM_BUILD_LOG || program == nullptr)
          return next(program, device, name, rest...);
        const auto options = ask_text(next, program, device, CL_PROGRAM_BUILD_OPTIONS);
        string log;
        for (const auto& more : all_words) log += more(source_of(program), options);
        return answer(log + ask_text(next, program, device, name) + '\0', rest...);
      });
}

void filter_printing(Table& table, std::function<string(string, size_t)> change) {
  wrap<&Table::clEnqueueNDRangeKernel>(
      table, [change = std::move(change)](auto next, cl_command_queue queue, cl_kernel kernel,
                                          cl_uint dimensions, const size_t* offset,
                                          const size_t* global, auto... rest) {
        const auto launch = [&] {
          return next(queue, kernel, dimensions, offset, global, rest...);
        };
        // A program from a binary may have no source to tell by.
        const auto source = source_of(program_of(kernel));
        if (global == nullptr || (!source.empty() && !contains(source, "printf"))) return launch();

        std::fflush(stdout);
        std::FILE* captured = std::tmpfile();
        const int real_stdout = dup(1);
        dup2(fileno(captured), 1);
        const auto status = launch();
        real.clFinish(queue);
        std::fflush(stdout);
        dup2(real_stdout, 1);
        close(real_stdout);

        string text;
        std::rewind(captured);
        for (int c = 0; (c = std::fgetc(captured)) != EOF;) text += static_cast<char>(c);
        std::fclose(captured);
        size_t items = 1;
        for (cl_uint i = 0; i < dimensions && i < 3; ++i) items *= global[i];
        std::fputs(change(text, items).c_str(), stdout);
        std::fflush(stdout);
        return status;
      });
}

}  // namespace faulty

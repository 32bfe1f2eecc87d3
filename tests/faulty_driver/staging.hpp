#pragma once

#include "opencl/headers.hpp"
// After the version has been chosen.
#include <CL/cl_icd.h>

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

// A real ICD that wraps another and stages the faults that FAULTY_DRIVER names, separated by
// commas. FAULTY_DRIVER_WRAPS names the other's library. It knows nothing of clprobe's kernels.
namespace faulty {

using std::size_t;
using std::string;
using Table = cl_icd_dispatch;
// Each changes the wrapped driver's dispatch table.
using Faults = std::map<string, std::function<void(Table&)>>;

void add_founding_faults(Faults& faults);
void add_mishaps(Faults& faults);
void add_corruptions(Faults& faults);
void add_other_devices(Faults& faults);
void add_small_gpus(Faults& faults);
void add_chance_faults(Faults& faults);
void add_host_faults(Faults& faults);
void add_compiler_faults(Faults& faults);
void add_refusals(Faults& faults);

// The table as the wrapped driver made it.
extern Table real;
extern cl_platform_id wrapped_platform;

template <auto Member, class Wrapper, class R, class... P>
void wrap_one(R (*&function)(P...), const Wrapper& wrapper) {
  static const auto before = function;
  static const auto kept = wrapper;
  function = [](P... arguments) -> R { return kept(before, arguments...); };
}

// From now on each of the functions calls `wrapper(what it was before, its arguments...)`.
template <auto... Members, class Wrapper>
void wrap(Table& table, const Wrapper& wrapper) {
  (wrap_one<Members>(table.*Members, wrapper), ...);
}

// Answers a clGet...Info call with these bytes.
cl_int answer(std::string_view bytes, size_t room, void* value, size_t* size);

template <class T>
cl_int answer_number(T number, size_t room, void* value, size_t* size) {
  return answer({reinterpret_cast<const char*>(&number), sizeof number}, room, value, size);
}

// The whole answer to a clGet...Info call.
template <class Query, class... A>
string ask_bytes(Query query, A... arguments) {
  size_t size = 0;
  if (query(arguments..., 0, nullptr, &size) != CL_SUCCESS) return {};
  string bytes(size, '\0');
  query(arguments..., size, bytes.data(), nullptr);
  return bytes;
}

// The same, up to its first zero.
template <class Query, class... A>
string ask_text(Query query, A... arguments) {
  const auto text = ask_bytes(query, arguments...);
  return text.substr(0, text.find('\0'));
}

[[noreturn]] void crash();
// With a child, and deaf to everything but SIGKILL. FAULTY_DRIVER_HANGERS gets both process ids.
[[noreturn]] void hang();

bool contains(std::string_view text, std::string_view piece);
std::vector<string> words_of(const string& text);
cl_program program_of(cl_kernel kernel);
string source_of(cl_program program);
string name_of(cl_kernel kernel);
// Counts its calls across processes, in the file that FAULTY_DRIVER_COUNTER names.
long count_call();

// Passes each program's source through `rewritten`.
void rewrite_sources(Table& table, string (*rewritten)(const string&));

// Adds to each program's build log what `words(source, options)` says.
void add_to_logs(Table& table, std::function<string(const string&, const string&)> words);

// Passes what kernels print through `change(text, number of work-items)`.
void filter_printing(Table& table, std::function<string(string, size_t)> change);

}  // namespace faulty

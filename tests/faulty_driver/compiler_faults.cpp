// Faults in one built-in function or one kernel, for `fuzz` and `watch` to find.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "staging.hpp"

namespace faulty {

void rewrite_sources(Table& table, string (*rewritten)(const string&)) {
  // As with wrap(), the latest comes first.
  static std::vector<decltype(rewritten)> rewrites;
  rewrites.insert(rewrites.begin(), rewritten);
  if (rewrites.size() > 1) return;
  wrap<&Table::clCreateProgramWithSource>(table, [](auto next, cl_context context, cl_uint count,
                                                    const char** strings, const size_t* lengths,
                                                    cl_int* error) {
    if (count == 0 || strings == nullptr || std::count(strings, strings + count, nullptr) > 0)
      return next(context, count, strings, lengths, error);
    string source;
    for (cl_uint i = 0; i < count; ++i)
      source += lengths != nullptr && lengths[i] > 0 ? string(strings[i], lengths[i]) : strings[i];
    for (const auto rewrite : rewrites) source = rewrite(source);
    const char* text = source.c_str();
    return next(context, 1, &text, nullptr, error);
  });
}

void add_compiler_faults(Faults& faults) {
  const auto rewriting_sources = [](string (*rewritten)(const string&)) {
    return [rewritten](Table& table) { rewrite_sources(table, rewritten); };
  };
  // FAULTY_DRIVER_MACRO is a definition such as "hadd(a, b) rhadd(a, b)".
  faults["redefines-a-built-in"] = rewriting_sources([](const string& source) {
    const string macro = std::getenv("FAULTY_DRIVER_MACRO");
    return "#undef " + macro.substr(0, macro.find('(')) + "\n#define " + macro + "\n" + source;
  });
  // FAULTY_DRIVER_MISREADS is "text|what it is taken for".
  faults["misreads"] = rewriting_sources([](const string& source) {
    const string change = std::getenv("FAULTY_DRIVER_MISREADS");
    const auto bar = change.find('|');
    const auto at = source.find(change.substr(0, bar));
    return at == string::npos ? source : string(source).replace(at, bar, change.substr(bar + 1));
  });
  // It takes the number 1234567 for the next one.
  faults["misreads-spirv"] = [](Table& table) {
    wrap<&Table::clCreateProgramWithIL>(
        table, [](auto next, cl_context context, const void* module, size_t size, cl_int* error) {
          std::vector<cl_uint> words(size / sizeof(cl_uint));
          std::memcpy(words.data(), module, words.size() * sizeof(cl_uint));
          std::replace(words.begin(), words.end(), 1234567U, 1234568U);
          return next(context, words.data(), size, error);
        });
  };
  faults["crashes-on-hadd"] = rewriting_sources([](const string& source) {
    if (!contains(source, "hadd(")) return source;
    count_call();
    crash();
  });
}

}  // namespace faulty

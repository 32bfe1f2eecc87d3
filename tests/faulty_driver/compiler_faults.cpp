// Faults in one built-in function, for generated kernels to find.
#include <cstdlib>

#include "staging.hpp"

namespace faulty {
namespace {

Faults::mapped_type rewriting_sources(string (*rewritten)(const string&)) {
  return [rewritten](Table& table) {
    wrap<&Table::clCreateProgramWithSource>(
        table, [rewritten](auto next, cl_context context, cl_uint /*count*/, const char** strings,
                           const size_t* /*lengths*/, cl_int* error) {
          const auto source = rewritten(strings[0]);
          const char* text = source.c_str();
          return next(context, 1, &text, nullptr, error);
        });
  };
}

}  // namespace

void add_compiler_faults(Faults& faults) {
  // FAULTY_DRIVER_MACRO is a definition such as "hadd(a, b) rhadd(a, b)".
  faults["redefines-a-built-in"] = rewriting_sources([](const string& source) {
    const string macro = std::getenv("FAULTY_DRIVER_MACRO");
    return "#undef " + macro.substr(0, macro.find('(')) + "\n#define " + macro + "\n" + source;
  });
  faults["crashes-on-hadd"] = rewriting_sources([](const string& source) {
    if (!contains(source, "hadd(")) return source;
    count_call();
    crash();
  });
}

}  // namespace faulty

// The staged GPU's compiler knows only the types, macros and versions that the GPU claims.
#include <algorithm>

#include "small_gpu.hpp"

namespace faulty {
namespace {

string missing_types() {
  string names;
  const auto add_vectors = [&](const string& type) {
    for (const char* width : {"2 ", "3 ", "4 ", "8 ", "16 "}) names += type + width;
  };
  const auto add_all = [&](const string& type) {
    names += type + ' ';
    add_vectors(type);
  };
  if (withheld().contains("cl_khr_fp64")) add_all("double");
  if (withheld().contains("cl_khr_fp16")) add_vectors("half");
  if (small_gpu->is_embedded) add_all("long"), add_all("ulong");
  if (claimed(CL_DEVICE_IMAGE_SUPPORT) == CL_FALSE)
    names += "image1d_t image2d_t image3d_t image1d_buffer_t image1d_array_t image2d_array_t";
  return names;
}

string make_prelude() {
  string text;
  const auto redefine = [&](const string& name, const string& value) {
    text += "#undef " + name + "\n#define " + name + ' ' + value + '\n';
  };
  for (const auto& name : withheld()) text += "#undef " + name + '\n';
  if (claimed(CL_DEVICE_IMAGE_SUPPORT) == CL_FALSE) text += "#undef __IMAGE_SUPPORT__\n";
  for (const auto& type : words_of(missing_types())) redefine(type, "unsupported_" + type);
  redefine("__OPENCL_VERSION__", std::to_string(small_gpu->version));
  if (small_gpu->is_embedded) redefine("__EMBEDDED_PROFILE__", "1");
  return "#pragma clang diagnostic push\n#pragma clang diagnostic ignored \"-Weverything\"\n" +
         text + "#pragma clang diagnostic pop\n#line 1\n";
}

const string& prelude() {
  static const auto* const text = new string(make_prelude());
  return *text;
}

string with_prelude(const string& source) {
  return string(source).insert(source.starts_with("\xEF\xBB\xBF") ? 3 : 0, prelude());
}

string own_options() {
  const bool has_denormals = (claimed(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_DENORM) != 0;
  return string(has_denormals ? "" : "-cl-denorms-are-zero ") +
         (withheld().contains("cl_khr_fp64") ? "-cl-single-precision-constant " : "");
}

bool asks_for_another_language(const string& options) {
  const auto own = "-cl-std=CL" + std::to_string(small_gpu->version / 100) + ".0";
  const auto words = words_of(options);
  return std::any_of(words.begin(), words.end(), [&](const string& word) {
    return word.starts_with("-cl-std=CL") && !word.starts_with("-cl-std=CL1.") && word != own;
  });
}

string without(string text, const string& added) {
  if (const auto at = text.find(added); at != string::npos) text.erase(at, added.size());
  return text + '\0';
}

}  // namespace

void compile_as_small_gpu(Table& table) {
  rewrite_sources(table, with_prelude);
  wrap<&Table::clBuildProgram, &Table::clCompileProgram>(
      table, [](auto next, cl_program program, cl_uint count, const cl_device_id* devices,
                const char* options, auto... rest) {
        const string given = options != nullptr ? options : "";
        if (asks_for_another_language(given)) return CL_INVALID_BUILD_OPTIONS;
        if (source_of(program).empty()) return next(program, count, devices, options, rest...);
        return next(program, count, devices, (own_options() + given).c_str(), rest...);
      });
  wrap<&Table::clGetProgramInfo>(
      table, [](auto next, cl_program program, cl_uint name, auto... rest) {
        if (name == CL_PROGRAM_IL && small_gpu->version < 300) return CL_INVALID_VALUE;
        const auto source = name == CL_PROGRAM_SOURCE ? ask_text(next, program, name) : "";
        return source.empty() ? next(program, name, rest...)
                              : answer(without(source, prelude()), rest...);
      });
  wrap<&Table::clGetProgramBuildInfo>(
      table, [](auto next, cl_program program, cl_device_id device, cl_uint name, auto... rest) {
        const auto options =
            name == CL_PROGRAM_BUILD_OPTIONS ? ask_text(next, program, device, name) : "";
        return options.empty() ? next(program, device, name, rest...)
                               : answer(without(options, own_options()), rest...);
      });
}

}  // namespace faulty

#pragma once

#include <string>

// Links into the unified OpenCL specification, by anchor.
namespace clprobe::spec {

inline std::string page(const std::string& document, const std::string& anchor) {
  return "https://registry.khronos.org/OpenCL/specs/3.0-unified/html/" + document + ".html#" +
         anchor;
}

// Every function's name is an anchor, as in api("clBuildProgram").
inline std::string api(const std::string& anchor) { return page("OpenCL_API", anchor); }
inline std::string c(const std::string& anchor) { return page("OpenCL_C", anchor); }
inline std::string spirv(const std::string& anchor) { return page("OpenCL_Env", anchor); }

// For an extension that has a document of its own, as in extension("ext/cl_ext_float_atomics").
inline std::string extension(const std::string& path) {
  return "https://registry.khronos.org/OpenCL/extensions/" + path + ".html";
}

}  // namespace clprobe::spec

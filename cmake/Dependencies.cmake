find_package(Threads REQUIRED)

add_library(clprobe_dependencies INTERFACE)

# use_headers(<header>...) finds header-only libraries. Each is reached through a link to its own
# folder when cross-compiling, so that the host's C library stays out of sight.
function(use_headers)
  foreach(header IN LISTS ARGN)
    get_filename_component(library "${header}" DIRECTORY)
    string(TOUPPER "${library}_INCLUDE_DIR" variable)
    find_path(${variable} "${header}" REQUIRED)
    set(folder "${${variable}}")
    if(CMAKE_CROSSCOMPILING)
      set(folder "${PROJECT_BINARY_DIR}/include")
      file(MAKE_DIRECTORY "${folder}")
      file(CREATE_LINK "${${variable}}/${library}" "${folder}/${library}" SYMBOLIC)
    endif()
    target_include_directories(clprobe_dependencies SYSTEM INTERFACE "${folder}")
  endforeach()
endfunction()

use_headers(CL/cl.h fmt/format.h nlohmann/json.hpp CLI/CLI.hpp utf8cpp/utf8.h)
# A JSON value would otherwise pass for anything, and fail only at run time.
target_compile_definitions(clprobe_dependencies INTERFACE JSON_USE_IMPLICIT_CONVERSIONS=0)

find_program(SPIRV_AS spirv-as REQUIRED)
find_program(SPIRV_VAL spirv-val REQUIRED)

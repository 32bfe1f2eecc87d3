cmake_minimum_required(VERSION 3.20)
project(
  clprobe
  VERSION 1.0.0
  DESCRIPTION "Finds out what OpenCL drivers really do"
  LANGUAGES C CXX)

option(CLPROBE_TESTS "Build the tests, which need Catch2" OFF)
option(CLPROBE_FUZZ "Build the fuzzer, which needs Clang" OFF)
option(CLPROBE_UNITY "Compile many files as one unit, which is far quicker from scratch" ON)
option(CLPROBE_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Nearly all of a run is spent in drivers, so further optimisation would only slow the build.
string(REPLACE "-O3" "-O1" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

set(CMAKE_UNITY_BUILD ${CLPROBE_UNITY})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
# A layer need not wait for those that it uses to be compiled.
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)

include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)

add_library(clprobe_settings INTERFACE)
target_include_directories(clprobe_settings INTERFACE src)
target_link_libraries(clprobe_settings INTERFACE clprobe_dependencies)
target_compile_options(
  clprobe_settings
  INTERFACE -Wall -Wextra -Wpedantic -Wno-missing-field-initializers -Wno-ignored-attributes
            # In one unit, a file's local names would seem to shadow its neighbours' private ones.
            $<$<NOT:$<BOOL:${CLPROBE_UNITY}>>:-Wshadow>
            # GCC takes the files of such a unit for headers.
            $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>
            $<$<PLATFORM_ID:Windows>:-Wa,-mbig-obj>
            # Or else macOS would have a driver use our copies of the templates that both have.
            $<$<PLATFORM_ID:Darwin>:-fvisibility=hidden>
            # GCC 12 gives this falsely for std::string (bug 105329).
            $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
            # Reference values must not depend on whether the host has a fused multiply-add.
            -ffp-contract=off
            $<$<BOOL:${CLPROBE_WERROR}>:-Werror>)

# clprobe_sources(<variable> <name>) lists the files in src/<name> that are for this system.
function(clprobe_sources variable name)
  file(GLOB sources CONFIGURE_DEPENDS src/${name}/*.cpp)
  if(WIN32)
    list(FILTER sources EXCLUDE REGEX "_(posix|linux)\\.cpp$")
  else()
    list(FILTER sources EXCLUDE REGEX "_windows\\.cpp$")
  endif()
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# clprobe_layer(<name> <layer>...) builds src/<name>, which may use the other layers named.
function(clprobe_layer name)
  clprobe_sources(sources ${name})
  add_library(clprobe_${name} STATIC ${sources})
  list(TRANSFORM ARGN PREPEND clprobe_)
  target_link_libraries(clprobe_${name} PUBLIC clprobe_settings ${ARGN})
endfunction()

clprobe_layer(text)
clprobe_layer(os)
clprobe_layer(model text)
clprobe_layer(analysis model)
clprobe_layer(render model)
clprobe_layer(opencl model os)
clprobe_layer(numeric opencl)
clprobe_layer(probe opencl)
clprobe_layer(launch probe)
clprobe_layer(worker launch)
clprobe_layer(pool worker)
clprobe_layer(repro launch)
clprobe_layer(runner pool)
clprobe_layer(setup runner)
clprobe_layer(fuzz runner numeric kernel_source)
clprobe_layer(kernel_source probe)
clprobe_layer(experiment setup kernel_source)
clprobe_layer(watch experiment)
clprobe_layer(reduce experiment)
clprobe_layer(target setup kernel_source)
clprobe_layer(cli analysis render repro setup fuzz watch reduce target probes)
target_link_libraries(clprobe_os PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
set_source_files_properties(src/cli/version.cpp PROPERTIES COMPILE_DEFINITIONS
                            CLPROBE_VERSION="${PROJECT_VERSION}")
set(commit_header "${PROJECT_BINARY_DIR}/generated/commit.hpp")
add_custom_target(
  find_commit
  COMMAND "${CMAKE_COMMAND}" "-DHEADER=${commit_header}"
          -P "${PROJECT_SOURCE_DIR}/cmake/find_commit.cmake"
  BYPRODUCTS "${commit_header}"
  VERBATIM)
add_dependencies(clprobe_cli find_commit)
set_property(SOURCE src/cli/version.cpp PROPERTY INCLUDE_DIRECTORIES "${PROJECT_BINARY_DIR}/generated")
# Each of these alone includes a large library.
set_source_files_properties(src/text/format.cpp src/worker/messages.cpp src/cli/parser.cpp
                            src/opencl/direct_dispatch.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

clprobe_embed(clprobe_analysis recorded.hpp clprobe::recorded
              "${PROJECT_SOURCE_DIR}/data/known_failures.txt")
file(GLOB assets CONFIGURE_DEPENDS src/render/assets/*)
clprobe_embed(clprobe_render assets.hpp clprobe::assets ${assets})
file(GLOB helpers CONFIGURE_DEPENDS src/kernel_source/helpers/*.cl)
clprobe_embed(clprobe_kernel_source kernel_helpers.hpp clprobe::kernel_helpers ${helpers})
file(GLOB helpers CONFIGURE_DEPENDS src/reduce/*.cl)
clprobe_embed(clprobe_reduce reduce_helpers.hpp clprobe::reduce_helpers ${helpers})
file(GLOB helpers CONFIGURE_DEPENDS src/repro/reproducer_helpers/*.c)
clprobe_embed(clprobe_repro reproducer_helpers.hpp clprobe::reproducer_helpers ${helpers})

file(GLOB_RECURSE probe_sources CONFIGURE_DEPENDS probes/*.cpp)
add_library(clprobe_probes STATIC ${probe_sources})
# Each unit costs the compilers and clang-tidy seconds in headers, but a single one would idle cores.
set_target_properties(clprobe_probes PROPERTIES UNITY_BUILD_BATCH_SIZE 45)
target_include_directories(clprobe_probes PUBLIC probes)
target_link_libraries(clprobe_probes PUBLIC clprobe_kernel_source clprobe_launch clprobe_numeric)
file(GLOB kernel_areas CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/kernels" kernels/*)
foreach(area IN LISTS kernel_areas)
  file(GLOB kernels CONFIGURE_DEPENDS kernels/${area}/*)
  string(MAKE_C_IDENTIFIER ${area} name)
  clprobe_embed(clprobe_probes kernels/${area}.hpp clprobe::kernels::${name} ${kernels})
  string(APPEND area_headers "#include \"kernels/${area}.hpp\"\n")
  string(APPEND test_files "${name}::test_files, ")
endforeach()
file(CONFIGURE OUTPUT generated/test_files.hpp CONTENT "#pragma once\n${area_headers}
namespace clprobe::kernels {\ninline const auto test_files_by_area = {${test_files}};\n}\n")

set(spirv_source "${PROJECT_SOURCE_DIR}/kernels/spirv/apply.spvasm")
set(spirv_script "${PROJECT_SOURCE_DIR}/cmake/assemble_spirv.cmake")
set(spirv_modules "${PROJECT_BINARY_DIR}/generated/spirv_modules.inc")
add_custom_command(
  OUTPUT "${spirv_modules}"
  COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${spirv_source}" "-DHEADER=${spirv_modules}"
          "-DSPIRV_AS=${SPIRV_AS}" "-DSPIRV_VAL=${SPIRV_VAL}" -P "${spirv_script}"
  DEPENDS "${spirv_source}" "${spirv_script}"
  COMMENT "Assembling SPIR-V"
  VERBATIM)
target_sources(clprobe_probes PRIVATE "${spirv_modules}")

add_executable(clprobe src/main.cpp)
target_link_libraries(clprobe PRIVATE clprobe_cli)
if(WIN32)
  target_link_options(clprobe PRIVATE -static)
elseif(NOT APPLE AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  # A driver may need a newer C++ runtime than the system's, and cannot load it beside ours.
  # Under the sanitizers, though, a driver could then throw no exception.
  target_link_options(clprobe PRIVATE -static-libstdc++ -static-libgcc)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL Linux OR WIN32)
  include(cmake/Recorder.cmake)
endif()
include(cmake/Packaging.cmake)

if(CLPROBE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(CLPROBE_FUZZ)
  add_subdirectory(tests/fuzz)
endif()

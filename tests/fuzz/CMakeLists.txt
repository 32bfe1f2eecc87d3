if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  message(FATAL_ERROR "The fuzzer needs Clang: configure with -DCMAKE_CXX_COMPILER=clang++")
endif()

# The fuzzer compiles its own copy of these, so that nothing else is built with its checks.
set(fuzzed
    model/element
    opencl/variables
    launch/argument_parser
    launch/ids
    launch/includes
    launch/name_pattern
    launch/parser
    launch/values
    launch/words
    text/format
    text/strings
    text/unicode)
list(TRANSFORM fuzzed REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/\\0.cpp")

set(checks -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
add_executable(fuzz_test_files fuzz_test_files.cpp ${fuzzed})
target_compile_options(fuzz_test_files PRIVATE -g ${checks})
target_link_options(fuzz_test_files PRIVATE ${checks})
target_link_libraries(fuzz_test_files PRIVATE clprobe_settings)

find_package(Catch2 REQUIRED)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${unit_sources})
target_link_libraries(unit_tests PRIVATE clprobe_cli Catch2::Catch2)
target_include_directories(unit_tests PRIVATE "${PROJECT_BINARY_DIR}/generated")
# Optimising Catch2's macros takes far longer than running them.
target_compile_options(unit_tests PRIVATE -O0)
set_source_files_properties(unit/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_test(NAME unit COMMAND unit_tests)

add_subdirectory(faulty_driver)

add_executable(show_recording show_recording/main.cpp)
target_link_libraries(show_recording PRIVATE clprobe_watch)
add_executable(battery_programs battery_programs/main.cpp)
target_link_libraries(battery_programs PRIVATE clprobe_probes)
set_target_properties(show_recording battery_programs
                      PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# The system's Python comes first, as it is the one that sees the system's pytest.
find_program(PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME end_to_end COMMAND ${PYTHON} -m pytest -q -p no:cacheprovider --durations=10
                                 ${CMAKE_CURRENT_SOURCE_DIR}/end_to_end)
set_tests_properties(end_to_end PROPERTIES TIMEOUT 7200 ENVIRONMENT
                                           "CLPROBE_BUILD=${PROJECT_BINARY_DIR}")

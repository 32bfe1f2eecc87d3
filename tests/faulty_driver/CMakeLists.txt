file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(faulty_driver MODULE ${sources})
target_link_libraries(faulty_driver PRIVATE clprobe_settings ${CMAKE_DL_LIBS})
target_compile_options(faulty_driver PRIVATE -O0)
# With a C++ runtime of its own, it can wrap a driver that needs a newer one than the system's.
target_link_options(faulty_driver PRIVATE -static-libstdc++ -static-libgcc -Wl,-Bsymbolic
                    "-Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
set_target_properties(faulty_driver PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

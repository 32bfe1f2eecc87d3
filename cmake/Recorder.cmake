# The library that 'clprobe watch' has a program load. The executable holds it as data.
clprobe_sources(sources recorder)
add_library(clprobe_recorder MODULE ${sources})
target_link_libraries(clprobe_recorder PRIVATE clprobe_settings Threads::Threads ${CMAKE_DL_LIBS})
# It must bring no runtime into the program, and stay for as long as its hooks do.
target_compile_options(clprobe_recorder PRIVATE -fno-sanitize=all -ffunction-sections)
# Its hooks run in every call of the program.
target_compile_options(clprobe_recorder PRIVATE $<$<CONFIG:Release>:-O2>)
target_link_options(clprobe_recorder PRIVATE -fno-sanitize=all -s "LINKER:--gc-sections")
if(WIN32)
  # OpenCL's headers include those of Direct3D, and so windows.h.
  target_compile_definitions(clprobe_recorder PRIVATE NOMINMAX WIN32_LEAN_AND_MEAN)
  target_link_options(clprobe_recorder PRIVATE -static "LINKER:--exclude-all-symbols")
  set(section .rdata)
else()
  target_link_options(
    clprobe_recorder PRIVATE -static-libstdc++ -static-libgcc "LINKER:-Bsymbolic,-z,nodelete"
    "LINKER:--version-script=${PROJECT_SOURCE_DIR}/src/recorder/exports.map")
  set(section .rodata)
endif()

set(recorder "${PROJECT_BINARY_DIR}/generated/recorder${CMAKE_SHARED_MODULE_SUFFIX}")
add_custom_command(OUTPUT "${recorder}" DEPENDS clprobe_recorder VERBATIM
                   COMMAND "${CMAKE_COMMAND}" -E copy $<TARGET_FILE:clprobe_recorder> "${recorder}")
set_source_files_properties(
  src/watch/recorder_image.cpp
  PROPERTIES COMPILE_DEFINITIONS "CLPROBE_RECORDER=\"${recorder}\";CLPROBE_READ_ONLY_SECTION=\"${section}\""
             OBJECT_DEPENDS "${recorder}" SKIP_UNITY_BUILD_INCLUSION ON)

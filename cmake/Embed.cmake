# clprobe_embed(<target> <header> <namespace> <file>...) puts text files into the executable.
# The target can then include <header>, which names each file by its stem.
function(clprobe_embed target header namespace)
  set(output "${PROJECT_BINARY_DIR}/generated/${header}")
  set(script "${PROJECT_SOURCE_DIR}/cmake/embed_files.cmake")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DHEADER=${output}" "-DNAMESPACE=${namespace}"
            "-DROOT=${PROJECT_SOURCE_DIR}" "-DFILES=${ARGN}" -P "${script}"
    DEPENDS ${ARGN} "${script}"
    COMMENT "Embedding ${header}"
    VERBATIM)
  target_sources(${target} PRIVATE "${output}")
  target_include_directories(${target} PRIVATE "${PROJECT_BINARY_DIR}/generated")
endfunction()

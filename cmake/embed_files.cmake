# Run as a script: writes HEADER, in which each of FILES is a constant in NAMESPACE, and all_files
# lists them.
set(text "#pragma once\n\n#include <initializer_list>\n\n#include \"text/embedded_file.hpp\"\n")
string(APPEND text "\nnamespace ${NAMESPACE} {\nusing clprobe::text::EmbeddedFile;\n")
foreach(path IN LISTS FILES)
  get_filename_component(stem "${path}" NAME_WE)
  file(RELATIVE_PATH name "${ROOT}" "${path}")
  file(READ "${path}" content)
  string(APPEND text "\ninline constexpr EmbeddedFile ${stem}{"
         "\"${name}\", R\"embedded(${content})embedded\"};\n")
  string(APPEND stems "${stem}, ")
endforeach()
string(APPEND text "\ninline constexpr std::initializer_list<EmbeddedFile> all_files{${stems}};\n")
file(WRITE "${HEADER}" "${text}\n}\n")

# Run as a script: writes HEADER, in which each of FILES is a constant in NAMESPACE.
set(text "#pragma once\n\n#include \"text/embedded_file.hpp\"\n\nnamespace ${NAMESPACE} {\n")
foreach(path IN LISTS FILES)
  get_filename_component(stem "${path}" NAME_WE)
  file(RELATIVE_PATH name "${ROOT}" "${path}")
  file(READ "${path}" content)
  string(APPEND text "\ninline constexpr clprobe::text::EmbeddedFile ${stem}{"
         "\"${name}\", R\"embedded(${content})embedded\"};\n")
endforeach()
file(WRITE "${HEADER}" "${text}\n}\n")

# Writes HEADER, which names the commit of these sources. It is touched only when that has changed.
cmake_minimum_required(VERSION 3.20)
get_filename_component(root "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)

# 'git archive' fills this in.
set(commit "$Format:%H$")
# Without a repository of its own, git would answer for one that the sources were unpacked in.
if(NOT commit MATCHES "^[0-9a-f]+$" AND EXISTS "${root}/.git")
  execute_process(COMMAND git -C "${root}" rev-parse --verify HEAD OUTPUT_VARIABLE commit ERROR_QUIET)
endif()
string(REGEX MATCH "^[0-9a-f]+" commit "${commit}")
string(SUBSTRING "${commit}" 0 12 commit)
file(CONFIGURE OUTPUT "${HEADER}" CONTENT "#pragma once\n#define CLPROBE_COMMIT \"${commit}\"\n")

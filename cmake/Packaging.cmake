# What 'cmake --install' and CPack deliver.
if(WIN32)
  set(CMAKE_INSTALL_BINDIR .)
  set(CMAKE_INSTALL_DOCDIR .)
  set(schema_folder .)
else()
  include(GNUInstallDirs)
  set(schema_folder ${CMAKE_INSTALL_DATADIR}/clprobe)
endif()

install(TARGETS clprobe DESTINATION ${CMAKE_INSTALL_BINDIR})
install(FILES schema/report.schema.json DESTINATION ${schema_folder})
install(FILES README.md CHANGELOG.md CONTRIBUTING.md LICENSE THIRD-PARTY.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR})
set(linked_packages libcli11-dev nlohmann-json3-dev libfmt-dev libutfcpp-dev opencl-c-headers)
if(MINGW)
  list(APPEND linked_packages mingw-w64-common)
endif()
foreach(package IN LISTS linked_packages)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences
          RENAME ${package}.txt OPTIONAL)
endforeach()

# install_generated(<what> <path>) installs the output of 'clprobe generate <what>'.
function(install_generated what path)
  get_filename_component(name "${path}" NAME)
  get_filename_component(folder "${path}" DIRECTORY)
  set(output "${PROJECT_BINARY_DIR}/generated/${name}")
  add_custom_command(OUTPUT "${output}" COMMAND clprobe generate ${what} -o "${output}"
                     DEPENDS clprobe VERBATIM)
  add_custom_target(generate_${what} ALL DEPENDS "${output}")
  install(FILES "${output}" DESTINATION ${folder})
endfunction()

if(NOT WIN32 AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
  install_generated(man ${CMAKE_INSTALL_MANDIR}/man1/clprobe.1)
  install_generated(bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions/clprobe)
  install_generated(zsh ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions/_clprobe)
  install_generated(fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d/clprobe.fish)
endif()

if(WIN32)
  set(CPACK_GENERATOR ZIP)
elseif(EXISTS /etc/debian_version)
  set(CPACK_GENERATOR DEB TGZ)
else()
  set(CPACK_GENERATOR TGZ)
endif()
string(TOLOWER "clprobe-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}"
               CPACK_PACKAGE_FILE_NAME)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The clprobe maintainers")
set(CPACK_PACKAGE_DESCRIPTION
    "clprobe runs small probe kernels on every OpenCL device, and reports where a driver\n"
    "departs from the specification or from its own claims.")
string(REPLACE ";" "" CPACK_PACKAGE_DESCRIPTION "${CPACK_PACKAGE_DESCRIPTION}")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
if(NOT CPACK_DEBIAN_PACKAGE_DEPENDS)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()
# Not a dependency: without a loader, 'clprobe doctor' still has something to say.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ocl-icd-libopencl1 | libopencl1")
include(CPack)
# 'git archive' packs the sources. CPack would add the build folders, and lose the commit.
file(REMOVE "${CPACK_SOURCE_OUTPUT_CONFIG_FILE}")

# Builds for Linux with glibc 2.17, with conda-forge's compiler. scripts/build-release.sh installs
# that, and sets CLPROBE_COMPILER to its folder and CLPROBE_ARCHITECTURE to x86_64 or aarch64.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CLPROBE_COMPILER CLPROBE_ARCHITECTURE)
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR ${CLPROBE_ARCHITECTURE})
set(triple ${CLPROBE_ARCHITECTURE}-conda-linux-gnu)
set(CMAKE_C_COMPILER "${CLPROBE_COMPILER}/bin/${triple}-gcc")
set(CMAKE_CXX_COMPILER "${CLPROBE_COMPILER}/bin/${triple}-g++")
# The build runs clprobe, for its man page and completions.
if(CLPROBE_ARCHITECTURE STREQUAL CMAKE_HOST_SYSTEM_PROCESSOR)
  set(CMAKE_CROSSCOMPILING_EMULATOR env)
else()
  set(CMAKE_CROSSCOMPILING_EMULATOR qemu-${CLPROBE_ARCHITECTURE} -L
                                    "${CLPROBE_COMPILER}/${triple}/sysroot")
endif()
# Every dependency is header-only, so the host's copies serve.
list(APPEND CMAKE_INCLUDE_PATH /usr/local/include /usr/include)

# The host's dpkg would describe the host.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.17)")
string(REPLACE x86_64 amd64 CPACK_DEBIAN_PACKAGE_ARCHITECTURE ${CLPROBE_ARCHITECTURE})
string(REPLACE aarch64 arm64 CPACK_DEBIAN_PACKAGE_ARCHITECTURE ${CPACK_DEBIAN_PACKAGE_ARCHITECTURE})

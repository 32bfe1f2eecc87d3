# Cross-compiles for macOS with Zig, which brings Clang, libc++, a linker, and the system's headers
# and list of symbols. scripts/build-macos.sh installs that, and sets CLPROBE_COMPILER to its folder
# and CLPROBE_ARCHITECTURE to arm64 or x86_64.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CLPROBE_COMPILER CLPROBE_ARCHITECTURE)
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR ${CLPROBE_ARCHITECTURE})
string(REPLACE arm64 aarch64 target ${CLPROBE_ARCHITECTURE}-macos.11.0)
set(zig "${CLPROBE_COMPILER}/bin/zig")
set(CMAKE_C_COMPILER "${zig}" cc -target ${target})
set(CMAKE_CXX_COMPILER "${zig}" c++ -target ${target})
# Zig adds a sanitizer and debugging information unasked. A function that is newer than the target
# would link, and be null on an older system.
set(CMAKE_CXX_FLAGS_INIT "-fno-sanitize=undefined -g0 -Werror=unguarded-availability")
set(CMAKE_CXX_ARCHIVE_CREATE "\"${zig}\" ar qcs <TARGET> <OBJECTS>")
set(CMAKE_CXX_ARCHIVE_FINISH "")
# CMake asks for Apple's tool, although no library is installed.
set(CMAKE_INSTALL_NAME_TOOL false)
# Every dependency is header-only, so the host's copies serve.
list(APPEND CMAKE_INCLUDE_PATH /usr/local/include /usr/include)

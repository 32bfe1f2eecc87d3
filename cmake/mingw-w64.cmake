# Cross-compiles clprobe.exe: cmake -B build-windows --toolchain cmake/mingw-w64.cmake
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
# Every dependency is header-only, so the host's copies serve.
list(APPEND CMAKE_INCLUDE_PATH /usr/local/include /usr/include)

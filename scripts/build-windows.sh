#!/usr/bin/env bash
# Installs what is missing of MinGW, and builds clprobe.exe and its .zip in build-windows.
# Arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
install_packages "${build_packages[@]}" "${windows_packages[@]}"

cmake -B build-windows --toolchain cmake/mingw-w64.cmake "$@"
cmake --build build-windows --parallel "$(nproc)" --target package

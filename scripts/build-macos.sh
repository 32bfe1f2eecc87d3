#!/usr/bin/env bash
# Cross-compiles clprobe for macOS 11 and later, as build-macos/ARCHITECTURE/clprobe.
#   scripts/build-macos.sh [arm64|x86_64] [ARGUMENT FOR CMAKE]...
# It needs micromamba for conda-forge's Zig.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh

architecture=${1:-arm64}
case $architecture in
  arm64 | x86_64) ;;
  *) echo "The architecture is arm64 or x86_64, not '$architecture'." >&2 && exit 2 ;;
esac
install_packages "${build_packages[@]}"

build=$PWD/build-macos/$architecture
compiler=$PWD/build-macos/compiler
install_compiler "$compiler" zig=0.15
export ZIG_GLOBAL_CACHE_DIR=$PWD/build-macos/cache ZIG_LOCAL_CACHE_DIR=$PWD/build-macos/cache
cmake -B "$build" --toolchain cmake/macos.cmake -DCLPROBE_COMPILER="$compiler" \
  -DCLPROBE_ARCHITECTURE="$architecture" -DCMAKE_BUILD_TYPE=Release "${@:2}"
cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"

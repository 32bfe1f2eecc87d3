#!/usr/bin/env bash
# Builds the Linux release files, which need only glibc 2.17, in build-release/ARCHITECTURE.
#   scripts/build-release.sh [x86_64|aarch64]
# It runs on x86-64, and needs micromamba for conda-forge's compiler and old C library.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh

architecture=${1:-x86_64}
case $architecture in
  x86_64) platform=linux-64 ;;
  aarch64) platform=linux-aarch64 ;;
  *) echo "The architecture is x86_64 or aarch64, not '$architecture'." >&2 && exit 2 ;;
esac
install_packages "${build_packages[@]}" "${release_packages[@]}"

build=$PWD/build-release/$architecture
compiler=$build-compiler
install_compiler "$compiler" "gxx_impl_$platform=14" "sysroot_$platform=2.17"
cmake -B "$build" --toolchain cmake/old-glibc.cmake -DCLPROBE_COMPILER="$compiler" \
  -DCLPROBE_ARCHITECTURE="$architecture"
cmake --build "$build" --parallel "$(nproc)" --target package
"$compiler/bin/$architecture-conda-linux-gnu-strip" "$build/clprobe" -o "$build/clprobe-linux-$architecture"

# The second is what 'clprobe watch' has a program load.
scripts/check-glibc.sh 2.17 "$build/clprobe" "$build/generated/recorder.so"

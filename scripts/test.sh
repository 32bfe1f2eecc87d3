#!/usr/bin/env bash
# Installs what is missing of the build, driver and test packages, builds, and runs all tests.
# Arguments go to CMake.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"

install_packages "${build_packages[@]}" "${driver_packages[@]}" "${test_packages[@]}"
"$root/scripts/install-drivers.sh" --debian >/dev/null
cmake -S "$root" -B "$root/build" -DCLPROBE_TESTS=ON "$@"
cmake --build "$root/build" --parallel "$(nproc)"
ctest --test-dir "$root/build" --verbose

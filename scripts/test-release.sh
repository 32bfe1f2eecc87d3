#!/usr/bin/env bash
# Builds the Linux release files, and runs them: on glibc 2.17, and for aarch64 under QEMU.
# The second needs Linux 6.7 or later, and the right to make user namespaces.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
install_packages "${test_packages[@]}" "${release_test_packages[@]}"

scripts/install-drivers.sh
scripts/build-release.sh x86_64
scripts/build-release.sh aarch64
# Debian's PoCL for that architecture, only unpacked.
root=build-release/aarch64-root
[ -d "$root" ] ||
  mmdebstrap --variant=extract --architectures=arm64 --skip=check/qemu \
    --include=pocl-opencl-icd,ocl-icd-libopencl1 bookworm "$root"
# With a relative path here, workers would stay in the checkout, and compilers leave their dumps.
PYTHONPATH=$PWD/tests/end_to_end /usr/bin/python3 -m pytest -q -p no:cacheprovider tests/release

#!/usr/bin/env bash
# Cross-compiles clprobe for both kinds of Mac, and inspects the executables. Nothing here can run
# them, so they are not optimised. It needs the build folder that test.sh leaves.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
install_packages "${test_packages[@]}" "${macos_test_packages[@]}"

for architecture in arm64 x86_64; do
  scripts/build-macos.sh "$architecture" -DCMAKE_BUILD_TYPE=None
done
# With a relative path here, workers would stay in the checkout, and compilers leave their dumps.
PYTHONPATH=$PWD/tests/end_to_end /usr/bin/python3 -m pytest -q -p no:cacheprovider tests/macos

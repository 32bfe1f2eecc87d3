#!/usr/bin/env bash
# Installs Wine if need be, builds clprobe.exe, and tests it under Wine.
# It needs the faulty driver that test.sh builds.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
install_packages "${wine_packages[@]}"

scripts/build-windows.sh
# With a relative path here, workers would stay in the checkout, and compilers leave their dumps.
PYTHONPATH=$PWD/tests/end_to_end /usr/bin/python3 -m pytest -q -p no:cacheprovider tests/windows

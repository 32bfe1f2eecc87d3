#!/usr/bin/env bash
# All tests, with those that are too slow for CI: on every driver, under Wine, of the
# executables for macOS, and of the release files.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install-drivers.sh
scripts/install-compilers.sh
CLPROBE_SLOW_TESTS=1 scripts/test.sh
scripts/test-windows.sh
scripts/test-macos.sh
scripts/test-release.sh

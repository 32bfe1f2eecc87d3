#!/usr/bin/env bash
# Installs what is missing of build_packages, builds clprobe, and runs it with the arguments given.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"

install_packages "${build_packages[@]}"
cmake -S "$root" -B "$root/build" --log-level=WARNING >&2
cmake --build "$root/build" --target clprobe --parallel "$(nproc)" >&2
exec "$root/build/clprobe" "$@"

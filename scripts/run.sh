#!/usr/bin/env bash
# Installs what is missing of build_packages, builds clprobe, and runs it with the arguments given.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"
log=$root/build/run.log

# Reads a step's output. A terminal gets its percentages, and the packages that it unpacks.
show_progress() {
  local line telling='^(\[ *[0-9]+%\]|(Unpacking|Setting up) [^ :]+)'
  while IFS= read -r line; do
    if [ -t 2 ] && [[ $line =~ $telling ]]; then printf '\r%-78.78s' "$1 ${BASH_REMATCH[1]}" >&2; fi
  done
  if [ -t 2 ]; then printf '\r%-78s\n' "$1" >&2; fi
}

# step TITLE COMMAND...
step() {
  local title=$1 before
  shift
  before=$(wc -l <"$log")
  if [ -t 2 ]; then printf '%s ' "$title" >&2; else echo "$title" >&2; fi
  "$@" 2>&1 | tee -a "$log" | show_progress "$title" && return
  tail -n "+$((before + 1))" "$log" | tail -n 60 >&2
  echo "That step failed. The whole log is $log" >&2
  exit 1
}

mkdir -p "$root/build"
: >"$log"
step "[1/3] Installing missing packages" install_packages "${build_packages[@]}"
step "[2/3] Configuring" cmake -S "$root" -B "$root/build"
step "[3/3] Building" cmake --build "$root/build" --target clprobe --parallel "$(nproc)"
exec "$root/build/clprobe" "$@"

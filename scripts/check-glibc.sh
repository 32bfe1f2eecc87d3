#!/usr/bin/env bash
# Fails if one of the files needs a newer glibc than VERSION, or a library that is not glibc's.
#   scripts/check-glibc.sh VERSION FILE...
set -euo pipefail
oldest=$1
shift
status=0
for file in "$@"; do
  needs=$(LC_ALL=C readelf --wide --dynamic --version-info "$file")
  newest=$(sed -n 's/.*Name: GLIBC_\([^ ]*\).*/\1/p' <<<"$needs" | sort --version-sort | tail -n 1)
  others=$(sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p' <<<"$needs" |
    grep -Ev '^(lib(c|m|dl|rt|pthread)\.so|ld-linux)' | xargs || true)
  echo "$file needs glibc $newest${others:+, and $others}"
  printf '%s\n' "$newest" "$oldest" | sort --version-sort --check=quiet && [ -z "$others" ] || status=1
done
exit "$status"

#!/usr/bin/env bash
# Installs the GPU compilers that 'clprobe run --target' is tested with.
#   AMD's: clang-15 and rocm-device-libs, with apt-get.
#   Intel's: ocloc, as .drivers/compilers/bin/ocloc. Its package is only unpacked, since installing
#   it would register a driver.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"
prefix=$root/.drivers/compilers

install_packages "${compiler_packages[@]}"
[ ! -x "$prefix/bin/ocloc" ] || exit 0

mkdir -p "$prefix/packages" "$prefix/bin"
cd "$prefix/packages"
mapfile -t libraries < <(apt-get install --simulate --no-install-recommends intel-opencl-icd |
  awk '$1 == "Inst" && $2 != "intel-opencl-icd" { print $2 }')
apt-get download -qq intel-opencl-icd "${libraries[@]}"
for package in *.deb; do
  dpkg --extract "$package" "$prefix"
done
rm -r "$prefix/packages"

cat >"$prefix/bin/ocloc" <<'END'
#!/bin/sh
prefix=${0%/*}/..
LD_LIBRARY_PATH=$prefix/usr/lib/x86_64-linux-gnu exec "$prefix/usr/bin/ocloc" "$@"
END
chmod +x "$prefix/bin/ocloc"

#!/usr/bin/env bash
# Installs the drivers that clprobe is tested on, and gives each an .icd file in .drivers/icd.
#   Debian's (with apt-get): PoCL, Mesa's Clover and rusticl, Oclgrind.
#   conda-forge's (with micromamba, into .drivers): PoCL 1.3, 6.0 and 7.1, Intel's CPU runtime.
# With --debian it installs Debian's only.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"
drivers=$root/.drivers
mkdir -p "$drivers/icd"

install_packages "${driver_packages[@]}"
cp /etc/OpenCL/vendors/pocl.icd "$drivers/icd/pocl.icd"
cp /etc/OpenCL/vendors/mesa.icd "$drivers/icd/clover.icd" || echo "This Mesa has no Clover." >&2
cp /etc/OpenCL/vendors/rusticl.icd "$drivers/icd/rusticl.icd" || echo "This Mesa has no rusticl." >&2
dpkg --listfiles oclgrind | grep '/liboclgrind-rt-icd\.so$' >"$drivers/icd/oclgrind.icd"

# from_conda_forge NAME PACKAGE ICD
from_conda_forge() {
  [ -d "$drivers/$1/etc/OpenCL/vendors" ] ||
    micromamba create --quiet --yes --prefix "$drivers/$1" --override-channels --channel conda-forge "$2"
  cp "$drivers/$1/etc/OpenCL/vendors/$3" "$drivers/icd/$1.icd"
}

if [ "${1:-}" != --debian ]; then
  if ! command -v micromamba >/dev/null; then
    echo "The other drivers come from conda-forge, and need micromamba on the PATH." >&2
    exit 1
  fi
  from_conda_forge pocl-1.3 pocl=1.3 pocl.icd
  from_conda_forge pocl-6.0 pocl-cpu=6.0 pocl.icd
  from_conda_forge pocl-7.1 pocl-cpu=7.1 pocl.icd
  from_conda_forge intel intel-opencl-rt intel-ocl-cpu.icd
fi

echo "To probe them all: LP_CL=1 RUSTICL_ENABLE=llvmpipe clprobe --icd $drivers/icd"

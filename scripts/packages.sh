# shellcheck shell=bash disable=SC2034
# The Debian and Ubuntu packages that the other scripts need. They source this file.

build_packages=(g++ cmake make opencl-c-headers libcli11-dev nlohmann-json3-dev libfmt-dev
  libutfcpp-dev spirv-tools ocl-icd-libopencl1 pocl-opencl-icd)
driver_packages=(pocl-opencl-icd mesa-opencl-icd oclgrind)
compiler_packages=(clang-15 rocm-device-libs)
test_packages=(catch2 ocl-icd-opencl-dev clinfo python3-pytest python3-jsonschema
  dpkg-dev file patch fish zsh groff-base chromium)
lint_packages=(git clang-format clang-tidy shellcheck flake8 mypy)
sanitizer_packages=(clang libclang-rt-dev)
windows_packages=(g++-mingw-w64-x86-64-posix)
wine_packages=(wine wine64)
macos_test_packages=(llvm)
release_packages=(qemu-user file)
release_test_packages=(mmdebstrap patchelf)

# Installs those of the packages that are missing, through sudo unless run as root.
install_packages() {
  local package missing=() as_root=()
  for package in "$@"; do
    dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null |
      grep -qx installed || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  if ! command -v apt-get >/dev/null; then
    echo "This is neither Debian nor Ubuntu. Install the equivalents of: ${missing[*]}" >&2
    echo "Then build with: cmake -B build && cmake --build build" >&2
    return 1
  fi
  if [ "$(id -u)" -ne 0 ]; then
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo. Ask root to run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --yes --no-install-recommends "${missing[@]}" >&2
}

# install_compiler FOLDER PACKAGE... installs from conda-forge, unless the folder has programs already.
install_compiler() {
  [ ! -d "$1/bin" ] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "The compiler comes from conda-forge, and needs micromamba on the PATH." >&2
    return 1
  fi
  micromamba create --quiet --yes --prefix "$1" --override-channels --channel conda-forge "${@:2}"
}

#!/usr/bin/env bash
# Installs what is missing of lint_packages, and checks all C++, Python and shell code.
# It needs the build folder that test.sh leaves.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
install_packages "${lint_packages[@]}"

git ls-files -z '*.cpp' '*.hpp' | xargs -0 clang-format --dry-run --Werror
shellcheck --external-sources .ci/run scripts/*.sh tests/release/*.sh
flake8
mypy --strict scripts/*.py

# Each unit that the build compiles. Most of them hold many files.
sed -n 's/^ *"file": "\(.*\)",\?$/\1/p' build/compile_commands.json |
  xargs --delimiter='\n' --max-args=1 --max-procs="$(nproc)" \
    clang-tidy -p build --quiet --config-file=.clang-tidy \
    --extra-arg=-Wno-unknown-warning-option 2> >(grep -v ' generated\.$' >&2)

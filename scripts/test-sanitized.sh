#!/usr/bin/env bash
# Builds with ASan and UBSan in build/sanitized, and runs the unit tests and a few end-to-end ones.
# Arguments go to pytest, in place of those few. It needs the packages and drivers of test.sh.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
install_packages "${sanitizer_packages[@]}"
export CLPROBE_BUILD=$PWD/build/sanitized

# Optimising would take longer than it saves, and GCC twice as long as Clang.
cmake -B "$CLPROBE_BUILD" -DCLPROBE_TESTS=ON -DCMAKE_BUILD_TYPE=Sanitized \
  -DCMAKE_CXX_COMPILER=clang++ \
  -DCMAKE_CXX_FLAGS='-O0 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all'
cmake --build "$CLPROBE_BUILD" --parallel "$(nproc)"

# Drivers leak, mismatch new and delete, and crash, and the tests expect their signals.
ASAN_OPTIONS=detect_leaks=0:new_delete_type_mismatch=0:allocator_may_return_null=1
ASAN_OPTIONS+=:handle_segv=0:handle_sigbus=0:handle_sigfpe=0
# A worker's finding would otherwise pass for a crash of its driver.
findings=$CLPROBE_BUILD/findings
rm -rf "$findings"
mkdir "$findings"
export ASAN_OPTIONS=$ASAN_OPTIONS:log_path=$findings/log
export UBSAN_OPTIONS=print_stacktrace=1:log_path=$findings/log

[ $# -gt 0 ] || set -- tests/end_to_end/test_{leads,users_files}.py \
  'tests/end_to_end/test_privacy.py::test_files_keep_their_source_and_options[oclgrind]' \
  'tests/end_to_end/test_privacy.py::test_a_watched_program_keeps_its_source_options_and_paths[sound]'
status=0
"$CLPROBE_BUILD/tests/unit_tests" || status=1
/usr/bin/python3 -m pytest -q -p no:cacheprovider "$@" || status=1
if grep -rE 'SUMMARY: |runtime error' "$findings"; then status=1; fi
exit "$status"

name: macOS
on: [push, pull_request]
permissions:
  contents: read
defaults:
  run:
    shell: bash

jobs:
  probe:
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - {runner: macos-15-intel, driver: framework}
          # Apple's framework has no device in this virtual machine.
          - {runner: macos-15, driver: pocl}
    steps:
      - uses: actions/checkout@v7
      - run: brew install cli11 fmt nlohmann-json opencl-headers spirv-tools utf8cpp
      - if: matrix.driver == 'pocl'
        run: |
          brew install pocl
          echo "ICD=$(brew --prefix pocl)/etc/OpenCL/vendors/pocl.icd" >>"$GITHUB_ENV"
      - run: |
          cmake -B build -DCMAKE_PREFIX_PATH="$(brew --prefix opencl-headers)"
          cmake --build build --parallel 3
      - run: build/clprobe --version
      - run: build/clprobe doctor ${ICD:+--icd "$ICD"}
      - if: ${{ !cancelled() }}
        run: build/clprobe --quick ${ICD:+--icd "$ICD"} -o report.json
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: report-${{ matrix.runner }}
          path: report.json

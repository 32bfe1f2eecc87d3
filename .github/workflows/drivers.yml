name: Drivers
on: [push, pull_request]
permissions:
  contents: read
defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - uses: actions/checkout@v7
      - run: scripts/run.sh --version
      - uses: actions/upload-artifact@v7
        with: {name: clprobe, path: build/clprobe}

  probe:
    needs: build
    runs-on: ubuntu-24.04
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        include:
          - {name: pocl-3.1, apt: pocl-opencl-icd, icd: /etc/OpenCL/vendors/pocl.icd}
          - {name: rusticl, apt: mesa-opencl-icd, icd: /etc/OpenCL/vendors/rusticl.icd}
          - {name: clover, apt: mesa-opencl-icd, icd: /etc/OpenCL/vendors/mesa.icd}
          - {name: pocl-7.1, conda: pocl-cpu=7.1, icd: /opt/envs/cl/etc/OpenCL/vendors/pocl.icd}
          - {name: intel, conda: intel-opencl-rt, icd: /opt/envs/cl/etc/OpenCL/vendors/intel-ocl-cpu.icd}
    env:
      NAME: ${{ matrix.name }}
      LP_CL: 1
      RUSTICL_ENABLE: llvmpipe
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with: {name: clprobe, path: bin}
      - run: apt-get update && apt-get install -y ca-certificates ocl-icd-libopencl1 ${{ matrix.apt }}
      - if: matrix.conda
        uses: mamba-org/setup-micromamba@v3
        with:
          micromamba-root-path: /opt
          environment-name: cl
          create-args: --override-channels --channel conda-forge ${{ matrix.conda }}
      - run: |
          chmod +x bin/clprobe
          gate=()
          if [ -f "accepted/$NAME.txt" ]; then gate=(--accept "accepted/$NAME.txt"); fi
          bin/clprobe --icd ${{ matrix.icd }} --label "$NAME" "${gate[@]}" -o "$NAME.json"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: report-${{ matrix.name }}
          path: ${{ matrix.name }}.json

  compare:
    needs: probe
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v8
        with: {name: clprobe, path: bin}
      - uses: actions/download-artifact@v8
        with: {pattern: report-*, path: reports}
      - run: |
          chmod +x bin/clprobe
          bin/clprobe compare reports --format markdown -o matrix.html >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        with: {name: matrix, path: matrix.html}

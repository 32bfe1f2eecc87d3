"""Stands in for clang and ocloc. Words in the source say what it does.

It appends its arguments and its sources to the file that MOCK_LOG names.
"""

import os
import re
import signal
import sys
import time

AMD_KERNELS = """\
\t.amdgpu_metadata
---
amdhsa.kernels:
  - .args:
      - .name:           out
    .group_segment_fixed_size: 400
    .max_flat_workgroup_size: 256
    .name:           k
    .private_segment_fixed_size: 12
    .vgpr_spill_count: {spills}
    .wavefront_size: 32
...
"""
INTEL_KERNELS = """\
---
version:         '1.20'
kernels:
  - name:            k
    execution_env:
      required_work_group_size: [ 64, 8, 1 ]
      simd_size:       16
      slm_size:        416
    per_thread_memory_buffers:
      - type:            scratch
        size:            1024
...
"""


def after(option):
    return sys.argv[sys.argv.index(option) + 1]


def compile_source(source):
    for name in re.findall("#warning (cl_khr_fp16|__IMAGE_SUPPORT__)", source):
        print(f"warning: {name}")
    if "CRASH" in source:
        os.kill(os.getpid(), signal.SIGSEGV)
    if "HANG" in source:
        time.sleep(600)
    if "REFUSE" in source:
        sys.exit("refused.cl:2:5: error: expected ';'\n  int secret REFUSE\n      ^")
    if "-cl-std=CL1.1" in " ".join(sys.argv):
        sys.exit("opencl-c.h:9:1: error: unknown type name")


def main():
    if "--version" in sys.argv:
        return print("24.52")
    if "gfx9999" in " ".join(sys.argv):
        sys.exit("clang: error: invalid target ID 'gfx9999'")
    if "-###" in sys.argv:
        return print('clang version 15.0.6\n "-mlink-builtin-bitcode" "opencl.bc" "-o"')
    source = "".join(open(word).read() for word in sys.argv
                     if word.endswith((".cl", ".bc")) and os.path.exists(word))
    with open(os.environ["MOCK_LOG"], "a") as log:
        log.write(f"{' '.join(sys.argv)}\n{source}\n")
    compile_source(source)
    if "-device" in sys.argv:
        path, output = f"{after('-out_dir')}/{after('-output')}.bin", INTEL_KERNELS
    elif "-emit-llvm" in sys.argv:
        path, output = after("-o"), source
    else:
        path, output = after("-o"), AMD_KERNELS.format(spills=7 if "SPILL" in source else 0)
        if "nowhere" in source:
            output = "\ts_add_u32 s4, s4, nowhere@rel32@lo+4\n" + output
    with open(path, "w") as file:
        file.write(output)


main()

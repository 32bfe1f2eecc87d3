#!/usr/bin/env python3
"""Times one launch under Oclgrind's checks, and under all the experiments of 'clprobe watch'."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TEST = """/*!
[config]
[test]
kernel_name: product
dimensions: 2
global_size: {size} {size}
local_size: 16 16
arg_in: 0 buffer float[{count}] repeat 0
arg_in: 1 buffer float[{count}] random
arg_in: 2 buffer float[{count}] random
arg_in: 3 int {size}
{expected}!*/
kernel void product(global float* c, global const float* a, global const float* b, int n) {{
  local float left[16][16], right[16][16];
  const int x = get_local_id(0), y = get_local_id(1);
  float sum = 0;
  for (int start = 0; start < n; start += 16) {{
    left[y][x] = a[get_global_id(1) * n + start + x];
    right[y][x] = b[(start + y) * n + get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 16; k++) sum += left[y][k] * right[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }}
  c[get_global_id(1) * n + get_global_id(0)] = sum;
}}
"""


def seconds_of(clprobe: str, icd: str, size: int, has_experiments: bool) -> float:
    """Of a whole command, with empty caches, and with no Oclgrind for clprobe to find."""
    expected = f"arg_out: 0 buffer float[{size * size}] repeat 0 tolerance 1e9\n"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "ld").symlink_to(shutil.which("ld") or "ld")
        (folder / "product.cl").write_text(
            TEST.format(size=size, count=size * size, expected="" if has_experiments else expected))
        start = time.perf_counter()
        run = subprocess.run(
            [clprobe, "run", folder / "product.cl", "--icd", icd, "--timeout", "900", "--format",
             "json"], check=True, capture_output=True,
            env={**os.environ, "PATH": name, "POCL_CACHE_DIR": name, "OCLGRIND_DATA_RACES": "1"})
        seconds = time.perf_counter() - start
    if any(each["outcome"] != "ok" for each in json.loads(run.stdout)["devices"][0]["results"]):
        raise SystemExit(f"the launch has failed on {icd}")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clprobe", default=str(ROOT / "build" / "clprobe"))
    parser.add_argument("--oclgrind", default=str(ROOT / ".drivers" / "icd" / "oclgrind.icd"))
    parser.add_argument("--size", type=int, default=368, help="of the matrices")
    parser.add_argument("icds", nargs="+", help="the drivers that make the experiments")
    arguments = parser.parse_args()
    simulated = seconds_of(arguments.clprobe, arguments.oclgrind, arguments.size, False)
    print(f"Oclgrind: {simulated:.1f} s")
    for icd in arguments.icds:
        plain, whole = (statistics.median(seconds_of(arguments.clprobe, icd, arguments.size, has)
                                          for _ in range(3)) for has in (False, True))
        print(f"{Path(icd).stem}: {whole:.1f} s in all, {simulated / whole:.0f} times as fast; the "
              f"experiments add {whole - plain:.1f} s, {simulated / (whole - plain):.0f} times")


if __name__ == "__main__":
    main()

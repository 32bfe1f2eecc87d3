#!/usr/bin/python3
"""Compares `clprobe reduce` with cvise on miscompiled kernels.

cvise gets the preprocessed kernel, and the checks that clprobe makes of each candidate, the
cheapest first: Oclgrind finds no mistake, the faulty driver gives another result, and the reference
gives Oclgrind's. It is stopped once its kernel is as small as clprobe's, or after --factor times as
long as clprobe took. It needs Linux, cvise, oclgrind, a C compiler, and the drivers of
scripts/install-drivers.sh.
"""

import argparse
import contextlib
import ctypes
import os
import re
import signal
import struct
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ICDS = ROOT / ".drivers/icd"
# The faulty driver and the reference. Numbers are the seed and index of a kernel of `fuzz`.
CASES = {"1-26": ("intel", "pocl-7.1"), "1-63": ("intel", "pocl-7.1"),
         "26-120": ("intel", "pocl-7.1"), "1-208": ("pocl", "intel"),
         "tree-sum": ("pocl", "intel"), "pointer": ("pocl-7.1", "intel")}
BYTES = {"char": 1, "short": 2, "int": 4, "long": 8}

# Builds what it reads, makes the launches, and prints their buffers.
LAUNCHER = r"""
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
static char text[1 << 20];
static cl_context context;
static cl_command_queue queue;
static cl_kernel kernel;
static cl_mem buffers[64];
static size_t sizes[64];
static int failed;
static void set(int i, int is_buffer, size_t size, const void* data) {
  if (is_buffer)
    buffers[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizes[i] = size, (void*)data, NULL);
  failed |= is_buffer ? clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i])
                      : clSetKernelArg(kernel, i, size, data);
}
static void launch(int dimensions, const size_t* global, const size_t* local) {
  failed |= clEnqueueNDRangeKernel(queue, kernel, dimensions, NULL, global, local, 0, NULL, NULL);
  for (int i = 0; i < 64 && !failed; ++i) {
    if (!buffers[i]) continue;
    clEnqueueReadBuffer(queue, buffers[i], CL_TRUE, 0, sizes[i], text, 0, NULL, NULL);
    fwrite(text, 1, sizes[i], stdout);
  }
}
int main(void) {
  const char* source = text;
  cl_platform_id platform;
  cl_device_id device;
  fread(text, 1, sizeof text - 1, stdin);
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  if (clBuildProgram(program, 1, &device, "", NULL, NULL)) return 1;
  LAUNCHES
  return failed != 0;
}
"""
CHECK = """#!/bin/sh -e
timeout 10 oclgrind --data-races --uniform-writes --uninitialized --max-errors 1 \\
  --build-options -cl-opt-disable {launcher} <kernel.cl >right 2>log
if grep -q Kernel: log; then exit 1; fi
OCL_ICD_VENDORS={icds}/{driver}.icd timeout 20 {launcher} <kernel.cl >got
if cmp -s right got; then exit 1; fi
OCL_ICD_VENDORS={icds}/{reference}.icd timeout 20 {launcher} <kernel.cl >got
cmp -s right got
"""


def bytes_of(scalar: str, scalars: int, words: list[str]) -> bytes:
    """Of an argument's values, as a test file gives them."""
    values = ([i * 2654435761 for i in range(scalars)] if words == ["random"]
              else [int(word) for word in words if word != "repeat"])
    size = BYTES[scalar.removeprefix("u")]
    return b"".join(struct.pack("<Q", values[i % len(values)] % 2**64)[:size]
                    for i in range(scalars))


def launches_in(file: Path) -> str:
    """The tests of the file as calls in C."""
    calls = []
    for test in file.read_text().split("!*/")[0].replace("\\\n", "").split("[test]")[1:]:
        keys = dict(re.findall(r"(\w+): +(.*)", test))
        calls.append(f'kernel = clCreateKernel(program, "{keys["kernel_name"]}", NULL);')
        # An input takes the place of what is expected of the same argument.
        for key in ("arg_out", "arg_in"):
            for index, kind, scalar, width, count, words in re.findall(
                    key + r": +(\d+) (buffer )?([a-z]+)(\d*)(?:\[(\d+)\])? (.*)", test):
                data = bytes_of(scalar, int(width or 1) * int(count or 1),
                                words.split() if key == "arg_in" else ["0"])
                calls.append(f"set({index}, {int(bool(kind))}, {len(data)}, "
                             f"(unsigned char[]){{{', '.join(map(str, data))}}});")
        sizes = [f"(size_t[]){{{', '.join(keys[key].split())}}}"
                 for key in ("global_size", "local_size")]
        calls.append(f"launch({keys.get('dimensions', 1)}, {sizes[0]}, {sizes[1]});")
    return "\n".join(calls)


def tokens_in(source: str) -> int:
    """Without the kernel's parameters, which cvise has to keep."""
    return len(re.findall(r"\w+|\S", re.sub(r"(measure_exposure|fuzzed)\s*\([^)]*\)", "", source)))


def clocks() -> tuple[float, float]:
    """Wall time, and the processor time of all that has ended."""
    times = os.times()
    return times.elapsed, times.children_user + times.children_system


def since(start: tuple[float, float]) -> str:
    wall, processor = (now - then for now, then in zip(clocks(), start))
    return f"{wall:.0f} s ({processor:.0f} s of processor time)"


def compare(clprobe: Path, case: str, factor: float, folder: Path) -> None:
    driver, reference = CASES[case]
    file = ROOT / f"tests/data/reduce/{case}.cl"
    if case[0].isdigit():
        seed, index = case.split("-")
        subprocess.run([clprobe, "fuzz", "--seed", seed, "--count", str(int(index) + 1), "--emit",
                        folder / "all"], check=True)
        file = folder / f"all/{case}.cl"
    env = {**os.environ, "POCL_CACHE_DIR": str(folder / "cache")}
    start = clocks()
    subprocess.run([clprobe, "reduce", file, "--icd", ICDS / f"{driver}.icd", "--against",
                    ICDS / f"{reference}.icd", "--save", folder / "out"],
                   env=env, check=True, stdout=subprocess.DEVNULL)
    own_time, allowed = since(start), factor * (clocks()[0] - start[0])
    own_size = tokens_in((folder / "out" / file.name).read_text().split("!*/\n")[1])

    kernel, launcher, check = folder / "kernel.cl", folder / "launch", folder / "check.sh"
    subprocess.run(["cc", "-E", "-P", "-DDITHER", "-xc", file, "-o", kernel], check=True)
    subprocess.run(["cc", "-w", "-xc", "-", "-o", launcher, "-lOpenCL"], check=True,
                   input=LAUNCHER.replace("LAUNCHES", launches_in(file)).encode())
    check.write_text(CHECK.format(icds=ICDS, launcher=launcher, driver=driver, reference=reference))
    check.chmod(0o755)
    first_size = size = tokens_in(kernel.read_text())
    start = clocks()
    with subprocess.Popen(["cvise", "--n", str(os.cpu_count()), check, kernel.name], cwd=folder,
                          env={**env, "TMPDIR": str(folder)}, stdout=subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL, start_new_session=True) as cvise:
        while cvise.poll() is None and size > own_size and clocks()[0] - start[0] < allowed:
            time.sleep(0.5)
            size = tokens_in(kernel.read_text()) or size
        ending = "stopped" if cvise.poll() is None else f"ended with {cvise.returncode}"
        if cvise.returncode is None:
            os.killpg(cvise.pid, signal.SIGKILL)
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    print(f"{file.name} on {driver}, {first_size} tokens: clprobe {own_size} in {own_time}, "
          f"cvise {size} in {since(start)}, {ending}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clprobe", type=Path, default=ROOT / "build/clprobe")
    parser.add_argument("--factor", type=float, default=20)
    parser.add_argument("--case", choices=CASES, action="append")
    arguments = parser.parse_args()
    # The workers of cvise then become children of this process, so that their time counts.
    set_child_subreaper = 36
    ctypes.CDLL(None).prctl(set_child_subreaper, 1)
    for case in arguments.case or CASES:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            compare(arguments.clprobe, case, arguments.factor, Path(folder))


if __name__ == "__main__":
    main()

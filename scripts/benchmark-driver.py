#!/usr/bin/env python3
"""Prints, as JSON, the seconds that a driver needs for the least that a probe can ask of it.

clprobe takes no part. It needs Linux, and uses the first device that the loader shows.
"""

import argparse
import ctypes
import json
import statistics
import time
import uuid
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from ctypes import byref, c_char_p, c_size_t, c_uint64, c_void_p

ALL_DEVICES = c_uint64(0xFFFFFFFF)
PROGRAMS = 16


class Driver:
    def __init__(self) -> None:
        self.library = ctypes.CDLL("libOpenCL.so.1")
        platform, device = c_void_p(), c_void_p()
        self.call("clGetPlatformIDs", 1, byref(platform), None)
        self.call("clGetDeviceIDs", platform, ALL_DEVICES, 1, byref(device), None)
        self.context = self.create("clCreateContext", None, 1, byref(device), None, None)
        self.queue = self.create("clCreateCommandQueue", self.context, device, c_uint64(0))
        self.program = c_void_p()

    def call(self, name: str, *arguments: object) -> None:
        if status := self.library[name](*arguments):
            raise RuntimeError(f"{name} returned {status}")

    def create(self, name: str, *arguments: object) -> c_void_p:
        function = self.library[name]
        function.restype = c_void_p
        if not (handle := function(*arguments, None)):
            raise RuntimeError(f"{name} failed")
        return c_void_p(handle)

    def build(self) -> None:
        """An empty kernel, in a program that no cache holds."""
        source = c_char_p(f"kernel void k() {{}} typedef int t{uuid.uuid4().hex};".encode())
        self.program = self.create("clCreateProgramWithSource", self.context, 1, byref(source),
                                   None)
        self.call("clBuildProgram", self.program, 0, None, None, None, None)

    def launch(self) -> None:
        kernel = self.create("clCreateKernel", self.program, b"k")
        size = byref(c_size_t(1))
        self.call("clEnqueueNDRangeKernel", self.queue, kernel, 1, None, size, size, 0, None, None)
        self.call("clFinish", self.queue)


def seconds_of(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def seconds_to_start(_: int) -> float:
    return seconds_of(Driver)


def seconds_to_start_together(processes: int) -> float:
    with ProcessPoolExecutor(processes) as pool:
        return max(pool.map(seconds_to_start, range(processes)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--processes", type=int, default=1, help="that start at the same time")
    # Before this process loads the driver, which would not survive a fork.
    start = seconds_to_start_together(parser.parse_args().processes)
    driver = Driver()
    builds, launches = zip(*((seconds_of(driver.build), seconds_of(driver.launch))
                             for _ in range(PROGRAMS)))
    costs = {"start": start, "first build": builds[0], "build": statistics.median(builds),
             "first launch": statistics.median(launches)}
    print(json.dumps({name: round(seconds, 4) for name, seconds in costs.items()}))


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Fuzzes each driver for ten minutes on one core, and prints a table. It needs Linux."""

import argparse
import itertools
import json
import os
import queue
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
CLSMITH_MODES = ["--fake_divergence", "--vectors", "--inter_thread_comm", "--atomics",
                 "--atomic_reductions"]
CLSMITH_KERNEL_SECONDS = 30


class Figures(NamedTuple):
    kernels: int
    search_seconds: float
    first_failure_seconds: float | None
    faults: list[str]


Fuzzer = Callable[[Path, dict[str, str]], Figures]


def run_clprobe(clprobe: Path, seconds: float, seed: int, folder: Path,
                environment: dict[str, str]) -> Figures:
    report = folder / "report.json"
    subprocess.run([clprobe, "fuzz", "--jobs", "1", "--seed", str(seed), "-o", report, "--seconds",
                    str(seconds)],
                   env=environment, stdout=subprocess.DEVNULL, check=True)
    device = json.loads(report.read_text(encoding="utf-8"))["devices"][0]
    figures = device["fuzz"]
    first = figures.get("first_failure_milliseconds")
    return Figures(figures["kernels"], figures["milliseconds"] / 1000, first and first / 1000,
                   [oddity["id"] for oddity in device["oddities"]])


def run_clsmith(programs: Path, seconds: float, seed: int, folder: Path,
                environment: dict[str, str]) -> Figures:
    """With one driver it can show only crashes and refusals. Their last words tell them apart."""
    start = time.perf_counter()
    kernel = folder / "kernel.cl"
    first, faults = None, set()
    for kernels in itertools.count():
        if time.perf_counter() - start >= seconds:
            break
        if subprocess.run([programs / "CLSmith", "--seed", str(seed * 10**6 + kernels), "-o",
                           kernel, *CLSMITH_MODES], cwd=folder, capture_output=True).returncode:
            continue  # it crashes on some seeds
        try:
            launch = subprocess.run(
                [programs / "cl_launcher", "-f", kernel, "-p", "0", "-d", "0", "-i", programs],
                env=environment, cwd=folder, capture_output=True, text=True, errors="replace",
                timeout=CLSMITH_KERNEL_SECONDS)
        except subprocess.TimeoutExpired:
            continue  # its kernels need not end
        if launch.returncode != 0:
            first = first or time.perf_counter() - start
            last_words = re.sub(r"\d+", "N", launch.stderr.strip().rpartition("\n")[2])
            faults.add(f"status {launch.returncode}: {last_words}")
    return Figures(kernels, time.perf_counter() - start, first, sorted(faults))


def print_row(cores: "queue.Queue[int]", name: str, icd: Path, fuzzer: Fuzzer) -> None:
    core = cores.get()
    os.sched_setaffinity(0, {core})  # of this thread, and what it starts
    start = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(icd, folder)
        figures = fuzzer(Path(folder), {**os.environ, "OCL_ICD_VENDORS": folder + "/",
                                        "XDG_CACHE_HOME": folder, "POCL_CACHE_DIR": folder + "/c"})
    cores.put(core)
    first = figures.first_failure_seconds
    print(f"| {name} | {icd.stem} | {time.perf_counter() - start:.0f} s | {figures.kernels} | "
          f"{figures.kernels / figures.search_seconds:.2f} | {f'{first:.1f} s' if first else ''} | "
          f"{len(figures.faults)}: {', '.join(figures.faults)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("icd", nargs="+", type=Path)
    parser.add_argument("--clprobe", type=Path, default=ROOT / "build" / "clprobe")
    parser.add_argument("--clsmith", type=Path,
                        help="a folder with CLSmith, cl_launcher and their three headers")
    parser.add_argument("--clsmith-icd", type=Path, action="append", default=[],
                        help="a driver to run CLsmith on")
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.clsmith_icd and not arguments.clsmith:
        parser.error("--clsmith-icd needs --clsmith")
    limits = arguments.seconds, arguments.seed
    runs: list[tuple[str, Path, Fuzzer]] = [
        ("CLsmith", icd, partial(run_clsmith, arguments.clsmith.resolve(), *limits))
        for icd in arguments.clsmith_icd]
    runs += [("clprobe", icd, partial(run_clprobe, arguments.clprobe, *limits))
             for icd in arguments.icd]
    cores: queue.Queue[int] = queue.Queue()
    for core in os.sched_getaffinity(0):
        cores.put(core)
    print("| Fuzzer | Driver | Time | Kernels | A second | First failure | Faults |", flush=True)
    with ThreadPoolExecutor(cores.qsize()) as pool:
        list(pool.map(lambda run: print_row(cores, *run), runs))


if __name__ == "__main__":
    main()

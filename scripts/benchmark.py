#!/usr/bin/env python3
"""Times clprobe and its peers on one driver, each with an empty driver cache, and prints ratios.

It needs Linux, clinfo, and Debian's piglit for the yardstick.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

Environment = dict[str, str]
Command = Sequence[str | Path]

ROOT = Path(__file__).resolve().parents[1]
SIX_AREAS = "workitem,workgroup,barrier,atomics,printf,build"
YARDSTICK_FILES = ["execute/builtin/atomic/*.cl", "execute/get-*.cl", "execute/global-offset.cl",
                   "execute/local-memory.cl", "build/*.cl"]
AREAS_THAT_WAIT = ("events.", "host.")
REPEATS_OF_A_SHORT_COMMAND = 15
CORES = len(os.sched_getaffinity(0))


def run(command: Command, environment: Environment) -> int:
    return subprocess.run(command, env=environment, stdout=subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL).returncode


def run_to_the_end(command: Command, environment: Environment) -> None:
    """Status 1 is a finding. Any other failure would pass for speed."""
    status = run(command, environment)
    if status not in (0, 1):
        raise SystemExit(f"{' '.join(map(str, command[:3]))} ended with status {status}")


def knows_flags(clprobe: Path, options: Command) -> bool:
    """An older build lacks some."""
    usage = subprocess.check_output([clprobe, "run", "--help"], encoding="utf-8")
    return all(flag in usage for flag in map(str, options) if flag.startswith("--"))


@contextmanager
def cold_environment(icd: Path) -> Iterator[Environment]:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(icd, folder)
        yield {**os.environ, "OCL_ICD_VENDORS": folder + "/", "XDG_CACHE_HOME": folder,
               "POCL_CACHE_DIR": folder + "/pocl", "CUDA_CACHE_PATH": folder + "/cuda"}


def seconds_of(action: Callable[[Environment], object], environment: Environment) -> float:
    start = time.perf_counter()
    action(environment)
    return time.perf_counter() - start


def cold_seconds(icd: Path, action: Callable[[Environment], object]) -> float:
    with cold_environment(icd) as environment:
        return seconds_of(action, environment)


def median_seconds(icd: Path, command: Command, repeats: int) -> float:
    return statistics.median(cold_seconds(icd, partial(run_to_the_end, command))
                             for _ in range(repeats))


def run_piglit(tester: Path, files: list[Path], environment: Environment) -> None:
    with ThreadPoolExecutor(CORES) as pool:
        statuses = list(pool.map(lambda file: run([tester, file], environment), files))
    if 0 not in statuses:
        raise SystemExit(f"{tester} passed no file on this driver")


def timed_results(report: Path) -> list[dict[str, Any]]:
    """Without the probes that wait on purpose, which takes no CPU time."""
    return [result for device in json.loads(report.read_text())["devices"]
            for result in device["results"]
            if "driver_milliseconds" in result and not result["id"].startswith(AREAS_THAT_WAIT)]


def passing_seconds(report: Path) -> float:
    """What the driver's calls need on all cores, for only the probes that pass."""
    milliseconds: int = sum(result["driver_milliseconds"] for result in timed_results(report)
                            if result["outcome"] == "ok")
    return milliseconds / 1000 / CORES


def empty_kernel_seconds(icd: Path, cache: Path) -> float:
    """What PoCL would need on all cores if all that this cache holds were empty kernels."""
    with cold_environment(icd) as environment:
        costs: dict[str, float] = json.loads(
            subprocess.check_output([ROOT / "scripts/benchmark-driver.py"], env=environment))
    programs, kernels = (len(list(cache.rglob(name))) for name in ("program.bc", "*.so"))
    return (programs * costs["build"] + kernels * costs["first launch"]) / CORES


def compare_with_yardstick(icd: Path, yardstick: Callable[[Environment], object],
                           commands: dict[str, Command], rounds: int) -> None:
    """A shared machine's speed drifts, so each time is compared with the Y of its own round."""
    seconds: dict[str, list[float]] = defaultdict(list)
    for _ in range(rounds):
        seconds["Y"].append(cold_seconds(icd, yardstick))
        for name, command in commands.items():
            with cold_environment(icd) as environment:
                cache = Path(environment["POCL_CACHE_DIR"])
                report = cache.with_name("report.json")
                whole = partial(run_to_the_end, [*command, "-o", report])
                seconds[name].append(seconds_of(whole, environment))
                seconds[name + ", passing probes in the driver"].append(passing_seconds(report))
                if cache.exists():
                    seconds[name + ", with empty kernels"].append(empty_kernel_seconds(icd, cache))
    for name, times in seconds.items():
        ratio = statistics.median(y / own for y, own in zip(seconds["Y"], times))
        print(f"{name}: {statistics.median(times):.1f} s ({min(times):.1f} to {max(times):.1f})"
              f" = Y/{ratio:.2f}", flush=True)


def print_overhead(clprobe: Path, environment: Environment) -> None:
    """The supervisor's CPU time, and each probe's time outside driver calls, against all."""
    saved = Path(environment["XDG_CACHE_HOME"], "report.json")
    with subprocess.Popen([clprobe, "-o", saved], env=environment,
                          stdout=subprocess.DEVNULL) as supervisor:
        process = Path(f"/proc/{supervisor.pid}")
        peak_kb = 0
        # The process stays unreaped, so that its times can still be read.
        while "VmHWM:" in (status := (process / "status").read_text()):
            peak_kb = int(status.split("VmHWM:")[1].split()[0])
            time.sleep(0.02)
        ticks = [int(field) for field in (process / "stat").read_text().split()[13:17]]
    own, total = (sum(part) / os.sysconf("SC_CLK_TCK") for part in (ticks[:2], ticks))
    in_probes = sum(result["milliseconds"] - result["driver_milliseconds"]
                    for result in timed_results(saved)) / 1000
    print(f"outside driver calls: {(own + in_probes) / total:.1%} of {total:.1f} s of CPU time "
          f"(supervisor {own:.2f} s, probes {in_probes:.2f} s)")
    print(f"supervisor's peak memory: {peak_kb / 1024:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clprobe", type=Path, default=ROOT / "build" / "clprobe")
    parser.add_argument("--against", type=Path, help="another clprobe, to time in the same rounds")
    parser.add_argument("--icd", type=Path, default=Path("/etc/OpenCL/vendors/pocl.icd"))
    parser.add_argument("--piglit", type=Path, default=Path("/usr/lib/x86_64-linux-gnu/piglit"))
    parser.add_argument("--rounds", type=int, default=3, help="of the long runs")
    arguments = parser.parse_args()
    clprobe, icd = arguments.clprobe, arguments.icd
    tester = arguments.piglit / "bin/cl-program-tester"
    for needed in (clprobe, icd, tester, Path(shutil.which("clinfo") or "clinfo")):
        if not needed.exists():
            parser.error(f"{needed} is missing")

    programs = arguments.piglit / "tests/cl/program"
    files = [file for pattern in YARDSTICK_FILES for file in sorted(programs.glob(pattern))]
    long_runs: dict[str, Command] = {
        "six areas": ["--only", SIX_AREAS],
        "quick": ["--quick"],
        "default battery": [],
        f"the same {len(files)} files": ["run", *files],
    }
    builds = {"": clprobe, **({" (the other)": arguments.against} if arguments.against else {})}
    compare_with_yardstick(
        icd, lambda environment: run_piglit(tester, files, environment),
        {name + whose: [build, *options]
         for name, options in long_runs.items() for whose, build in builds.items()
         if knows_flags(build, options)},
        arguments.rounds)
    for name, peer in [("list", ["clinfo", "-l"]), ("doctor", ["clinfo"])]:
        ours, theirs = (median_seconds(icd, command, REPEATS_OF_A_SHORT_COMMAND)
                        for command in ([clprobe, name], peer))
        print(f"{name}: {ours:.3f} s = {ours / theirs:.2f} x {' '.join(peer)}", flush=True)
    cold_seconds(icd, lambda environment: print_overhead(clprobe, environment))


if __name__ == "__main__":
    main()

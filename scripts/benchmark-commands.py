#!/usr/bin/env python3
"""Times each command of clprobe on some drivers with empty caches, beside another build.

For the battery it also gives when the everyday faults show on a terminal. It needs Linux, a C
compiler and the OpenCL headers.
"""

import argparse
import json
import math
import os
import pty
import re
import resource
import shutil
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
FAULT_LINE = re.compile(rb"\[\d+\] [a-z]+\.[a-z0-9._-]+: ")
# Each fails on some driver.
HARD_FILES = ["algorithms/bounds.second-kernel.cl", "barrier/loop.untaken-case.cl",
              "barrier/untaken-return.cl", "integer/clz-of-min.cl", "integer/constant-distance.cl",
              "integer/max-of-three.cl", "integer/shifted-abs.cl"]
KERNELS_OF_A_LARGE_PROGRAM = 1000

Command = list[str | Path]


class Timing(NamedTuple):
    seconds: float
    processor_seconds: float
    faults: frozenset[str]  # the ids of the everyday oddities
    shown_after: list[float]  # the lines that name one

    def share_shown_after(self, share: float) -> float:
        """What got no line shows in the table, at the end."""
        count = max(math.ceil(share * len(self.faults)), 1)
        return self.shown_after[count - 1] if count <= len(self.shown_after) else self.seconds


def commands_in(folder: Path, clprobe: Path, icd: Path) -> dict[str, Command]:
    """Makes the inputs. "DRIVER" stands for the driver's file."""
    program, kernels = folder / "program", ROOT / "tests/data/watched.cl"
    subprocess.run(["cc", ROOT / "tests/end_to_end/watched_program.c", "-o", program, "-lOpenCL",
                    "-pthread"], check=True)
    large = folder / "large.cl"
    large.write_text(kernels.read_text() + "".join(
        f"kernel void unused_{i}(INTS) {{ out[ID] = in[ID] * {i}; }}\n"
        for i in range(KERNELS_OF_A_LARGE_PROGRAM)))
    for inputs in (["fuzz", "--seed", "1", "--count", "40", "--emit", "generated"],
                   ["--icd", str(icd), "--only", "memory,info,errors", "-o", "report.json"]):
        subprocess.run([clprobe, *inputs], cwd=folder, check=True, capture_output=True)
    (folder / "hard").mkdir()
    for name in HARD_FILES:
        # An older build lacks some keys of a built-in file.
        test = (ROOT / "kernels" / name).read_text()
        (folder / "hard" / Path(name).name).write_text(
            re.sub(r"(?m)^(subject|trigger):(.*\\\n)*.*\n", "", test))
    (folder / "reports").mkdir()
    for i in range(200):
        shutil.copy(folder / "report.json", folder / f"reports/{i}.json")
    on: Command = ["--icd", "DRIVER"]
    watch: Command = ["watch", *on, "--against", "DRIVER", "--", program]
    return {
        "default": ["run", *on],
        "quick": ["run", *on, "--quick"],
        "list": ["list", *on],
        "info": ["info", *on],
        "doctor": ["doctor", *on],
        "repro": ["repro", "barrier.basic", *on],
        "run 1 file": ["run", *on, ROOT / "examples/saxpy.cl"],
        "run 7 hard files": ["run", *on, folder / "hard"],
        "run 40 files": ["run", *on, folder / "generated"],
        "watch 1 kernel": [*watch, kernels, "repeat", "1"],
        "watch 1 of 1000": [*watch, large, "repeat", "1"],
        "fuzz 10 s": ["fuzz", *on, "--seed", "1", "--seconds", "10"],
        "show": ["show", folder / "report.json"],
        "compare 200": ["compare", folder / "reports"],
    }


def everyday_faults(report: Path) -> frozenset[str]:
    return frozenset(oddity["id"] for device in json.loads(report.read_text())["devices"]
                     for oddity in device["oddities"]
                     if oddity["impact"] == "everyday" and oddity["severity"] != "note")


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(clprobe: Path, command: Command, icd: Path, is_battery: bool) -> Timing:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        whole = [clprobe, *(icd if word == "DRIVER" else word for word in command)]
        caches = {name: f"{folder}/{name}" for name in (
            "XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH", "MESA_SHADER_CACHE_DIR")}
        ours, theirs = pty.openpty()
        shown = b""
        times: list[float] = []
        start, spent = time.perf_counter(), processor_seconds()
        with subprocess.Popen(whole + (["-o", report] if is_battery else []), cwd=folder,
                              env={**os.environ, **caches, "TERM": "xterm"},
                              stdout=subprocess.DEVNULL, stderr=theirs) as run:
            os.close(theirs)
            try:
                while chunk := os.read(ours, 65536):
                    *lines, shown = (shown + chunk).split(b"\n")
                    times += [time.perf_counter() - start
                              for line in lines if FAULT_LINE.search(line)]
            except OSError:  # the terminal's other end has closed
                os.close(ours)
        # Status 1 is a finding. Any other failure would pass for speed.
        if run.returncode not in (0, 1):
            raise SystemExit(f"{' '.join(map(str, whole))} ended with status {run.returncode}")
        return Timing(time.perf_counter() - start, processor_seconds() - spent,
                      everyday_faults(report) if is_battery else frozenset(), times)


def without_record_of(clprobe: Path, name: str, copy: Path) -> Path:
    """A copy that knows nothing of the recorded drivers whose names start so."""
    record = (ROOT / "data/known_failures.txt").read_bytes()
    rows = [line.split(b"\t") for line in record.split(b"\n")]
    names = [row[1].decode() for row in rows if row[0] == b"driver"]
    for row in rows:
        if len(row) == 2:
            row[0] = bytes(ord("-") if driver.startswith(name) else mark
                           for driver, mark in zip(names, row[0], strict=True))
    executable = clprobe.read_bytes()
    if record not in executable or not any(driver.startswith(name) for driver in names):
        raise SystemExit(f"{clprobe} was built with another record, or that has no '{name}'")
    copy.write_bytes(executable.replace(record, b"\n".join(map(b"\t".join, rows))))
    copy.chmod(0o755)
    return copy


def in_words(timing: Timing) -> str:
    words = f"{timing.seconds:.2f} s, {timing.processor_seconds:.1f} s of processor time"
    if timing.faults:
        words += (f"; {len(timing.faults)} faults, the first after "
                  f"{timing.share_shown_after(0):.1f} s and four in five after "
                  f"{timing.share_shown_after(0.8):.1f} s")
    return words


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("icds", nargs="+", type=Path, help="each driver's .icd file")
    parser.add_argument("--clprobe", type=Path, default=ROOT / "build" / "clprobe")
    parser.add_argument("--against", type=Path, help="another clprobe, to time in the same rounds")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", default="", help="a regular expression for the commands' names")
    parser.add_argument("--unrecorded", metavar="NAME",
                        help="leave this driver out of the record, such as 'PoCL 7.1' or 'PoCL'")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        ours = arguments.clprobe.resolve()
        if arguments.unrecorded:
            ours = without_record_of(ours, arguments.unrecorded, Path(folder, "clprobe"))
        builds = {"this": ours}
        if arguments.against:
            builds["other"] = arguments.against.resolve()
        commands = commands_in(Path(folder), ours, arguments.icds[0].resolve())
        seconds: dict[tuple[str, str], dict[str, list[float]]] = defaultdict(
            lambda: defaultdict(list))
        cases = [(icd, name) for icd in arguments.icds for name in commands
                 if re.search(arguments.only, name)]
        for icd, name in cases * arguments.rounds:
            timings = {whose: timed(build, commands[name], icd.resolve(),
                                    name in ("default", "quick"))
                       for whose, build in builds.items()}
            for whose, timing in timings.items():
                seconds[icd.stem, name][whose].append(timing.seconds)
                print(f"{icd.stem}, {name}, {whose}: {in_words(timing)}", flush=True)
            if differing := timings["this"].faults ^ timings.get("other", timings["this"]).faults:
                print("  found by only one:", *sorted(differing), flush=True)
    print("\nMedians, in seconds")
    for (driver, name), times in seconds.items():
        print(f"{driver}, {name}:",
              *(f"{whose} {statistics.median(all):.2f}" for whose, all in times.items()))


if __name__ == "__main__":
    main()

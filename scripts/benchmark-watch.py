#!/usr/bin/env python3
"""Times a command by itself and under 'clprobe watch', in turns, and prints the slow-down."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# The program's own time, without the replays that follow it.
TIMED = 'date +%s.%N >"$0"; "$@"; status=$?; date +%s.%N >>"$0"; echo $status >>"$0"'


def timed(before: list[str], command: list[str], icd: Path) -> tuple[float, float]:
    """The seconds of the command, and of everything."""
    with tempfile.NamedTemporaryFile("r") as times:
        start = time.perf_counter()
        subprocess.run([*before, "sh", "-c", TIMED, times.name, *command], check=True,
                       env={**os.environ, "OCL_ICD_VENDORS": str(icd.resolve())},
                       stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        first, last, status = map(float, times.read().split())
    if status != 0:
        raise SystemExit(f"{command[0]} ended with status {status:.0f}")
    return last - first, time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clprobe", default=str(ROOT / "build" / "clprobe"))
    parser.add_argument("--icd", type=Path, default=Path("/etc/OpenCL/vendors/pocl.icd"))
    parser.add_argument("--against", required=True, help="the driver of the replays")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("command", nargs="+")
    arguments = parser.parse_args()
    watch = [arguments.clprobe, "watch", "--against", arguments.against, "--"]
    timed([], arguments.command, arguments.icd)  # fills the driver's cache
    rounds = [(timed([], arguments.command, arguments.icd)[0],
               *timed(watch, arguments.command, arguments.icd)) for _ in range(arguments.rounds)]
    alone, watched, in_all = map(statistics.median, zip(*rounds))
    slower = sorted(one[1] / one[0] - 1 for one in rounds)
    print(f"alone {alone:.2f} s, watched {watched:.2f} s: {statistics.median(slower):+.0%} "
          f"({slower[0]:+.0%} to {slower[-1]:+.0%}); with the replays {in_all:.1f} s")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Puts reports of default runs, one for each driver, into data/known_failures.txt.

What is recorded stays, since some faults show only on some processors.
"""

import argparse
import json
import re
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple

Device = dict[str, Any]

TARGET = Path(__file__).resolve().parents[1] / "data" / "known_failures.txt"
SHORT_NAMES = {"Portable Computing Language": "PoCL", "Intel(R) OpenCL": "Intel CPU",
               "NVIDIA CUDA": "NVIDIA"}
HEADING = """\
# Written by scripts/record-known.py. After the drivers, each line has a mark for each of them, and
# a probe's id: x fails, r fails but only in rare use or as a note, . passes, - was not run or did
# not fail in every run.
"""


class Driver(NamedTuple):
    name: str
    platform: str
    version: str
    marks: dict[str, str]  # by probe id


def numbers_in(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]


def mark_of(result: dict[str, Any]) -> str:
    if result["outcome"] == "ok":
        return "."
    if result.get("failures", 0) != result.get("runs", 1):
        return "-"
    is_everyday = result.get("impact", "everyday") == "everyday" and result["severity"] != "note"
    return "x" if is_everyday else "r"


def driver_of(device: Device) -> Driver:
    platform, version = device["platform"], device["driver_version"]
    name = f"{SHORT_NAMES.get(platform, platform)} {'.'.join(map(str, numbers_in(version)[:2]))}"
    return Driver(name, platform, version,
                  {result["id"]: mark_of(result) for result in device["results"]})


def read_record(path: Path) -> list[Driver]:
    drivers: list[Driver] = []
    for line in path.read_text(encoding="utf-8").splitlines():
        match line.split("\t"):
            case ["driver", name, platform, version]:
                drivers.append(Driver(name, platform, version, {}))
            case [marks, probe]:
                for driver, mark in zip(drivers, marks, strict=True):
                    driver.marks[probe] = mark
    return drivers


def write_record(path: Path, drivers: list[Driver]) -> None:
    drivers = sorted(drivers, key=lambda each: (each.platform.lower(), numbers_in(each.version)))
    lines = [f"driver\t{each.name}\t{each.platform}\t{each.version}\n" for each in drivers]
    for probe in sorted({probe for each in drivers for probe in each.marks}):
        marks = "".join(each.marks.get(probe, "-") for each in drivers)
        if set(marks) != {"-"}:
            lines.append(f"{marks}\t{probe}\n")
    path.write_text(HEADING + "".join(lines), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", nargs="+", type=Path)
    parser.add_argument("--record", type=Path, default=TARGET, help="the file to bring up to date")
    parser.add_argument("--forget", action="append", default=[], metavar="GLOB",
                        help="drop what is recorded of these probes, since they have changed")
    arguments = parser.parse_args()
    reported = [driver_of(device) for path in arguments.reports
                for device in json.loads(path.read_text(encoding="utf-8"))["devices"]]
    drivers: dict[str, Driver] = {}
    for driver in read_record(arguments.record):
        drivers[driver.name] = driver._replace(marks={
            probe: mark for probe, mark in driver.marks.items()
            if not any(fnmatchcase(probe, glob) for glob in arguments.forget)})
    for driver in reported:
        marks = drivers.setdefault(driver.name, driver).marks
        for probe, mark in driver.marks.items():
            marks[probe] = max(mark, marks.get(probe, "-"), key="-.rx".index)
    write_record(arguments.record, list(drivers.values()))


if __name__ == "__main__":
    main()

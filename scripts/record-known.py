#!/usr/bin/env python3
"""Writes data/known_failures.txt from reports of default runs, one for each driver."""

import argparse
import json
import re
from pathlib import Path
from typing import Any

Device = dict[str, Any]

TARGET = Path(__file__).resolve().parents[1] / "data" / "known_failures.txt"
SHORT_NAMES = {"Portable Computing Language": "PoCL", "Intel(R) OpenCL": "Intel CPU",
               "NVIDIA CUDA": "NVIDIA"}
HEADING = """\
# Written by scripts/record-known.py. After the drivers, each line has a mark for each of them, and
# a probe's id: x fails, . passes, - was not run or did not fail in every run.
"""


def version_of(device: Device) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", device["driver_version"])]


def name_of(device: Device) -> str:
    version = ".".join(map(str, version_of(device)[:2]))
    return f"{SHORT_NAMES.get(device['platform'], device['platform'])} {version}"


def mark_of(result: dict[str, Any]) -> str:
    if result["outcome"] == "ok":
        return "."
    is_confirmed = result.get("failures", 0) == result.get("runs", 1)
    return "x" if is_confirmed else "-"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", nargs="+", type=Path)
    parser.add_argument("-o", "--output", type=Path, default=TARGET)
    arguments = parser.parse_args()
    devices = sorted((device for path in arguments.reports
                      for device in json.loads(path.read_text(encoding="utf-8"))["devices"]),
                     key=lambda device: (device["platform"].lower(), version_of(device)))
    if len({name_of(device) for device in devices}) < len(devices):
        parser.error("two of the reports are of one driver")
    marks: dict[str, list[str]] = {}
    for column, device in enumerate(devices):
        for result in device["results"]:
            marks.setdefault(result["id"], ["-"] * len(devices))[column] = mark_of(result)
    lines = [f"driver\t{name_of(device)}\t{device['platform']}\t{device['driver_version']}\n"
             for device in devices]
    lines += [f"{''.join(row)}\t{probe}\n" for probe, row in sorted(marks.items())
              if set(row) != {"-"}]
    arguments.output.write_text(HEADING + "".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()

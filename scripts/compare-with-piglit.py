#!/usr/bin/env python3
"""Compares clprobe's verdict on each of piglit's program tests with that of cl-program-tester."""

import argparse
import json
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
TEST_FOLDERS = ["tests/cl/program", "generated_tests/cl"]
TESTER_SECONDS = 900

Result = dict[str, Any]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--icd", type=Path, required=True, help="the driver's .icd file")
    parser.add_argument("--piglit", type=Path, default=Path("/usr/lib/x86_64-linux-gnu/piglit"))
    parser.add_argument("--clprobe", type=Path, default=ROOT / "build" / "clprobe")
    parser.add_argument("--match", default="", help="only the files whose path matches this")
    parser.add_argument("--jobs", default="1", help="clprobe's workers")
    parser.add_argument(
        "--verdicts", type=Path, help="a file that keeps the tester's verdicts on this driver"
    )
    parser.add_argument("--report", type=Path, help="save clprobe's JSON report here")
    parser.add_argument(
        "--least", type=float, default=98, help="the percentage of agreement for exit status 0"
    )
    return parser.parse_args()


def test_files(piglit: Path, pattern: str) -> list[Path]:
    return sorted(
        path
        for folder in TEST_FOLDERS
        for path in (piglit / folder).rglob("*")
        if path.suffix in (".cl", ".program_test") and re.search(pattern, str(path))
    )


def tester_verdict(piglit: Path, icd: Path, file: Path) -> str:
    """A crash or a time-out counts as a failure."""
    try:
        run = subprocess.run(
            [piglit / "bin" / "cl-program-tester", file],
            cwd=piglit,
            env={**os.environ, "OCL_ICD_VENDORS": str(icd)},
            capture_output=True,
            timeout=TESTER_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return "fail"
    found = re.search(rb'PIGLIT: \{"result": "(pass|skip)"', run.stdout)
    return found[1].decode() if found else "fail"


def tester_verdicts(arguments: argparse.Namespace, files: list[Path]) -> dict[str, str]:
    kept: Path | None = arguments.verdicts
    verdicts: dict[str, str] = json.loads(kept.read_text()) if kept and kept.exists() else {}
    for file in files:
        if file.name not in verdicts:
            verdicts[file.name] = tester_verdict(arguments.piglit, arguments.icd.resolve(), file)
            if kept:
                kept.write_text(json.dumps(verdicts, indent=1))
    return verdicts


def file_id(file: Path) -> str:
    return "file." + re.sub(r"[^a-z0-9_]+", "-", file.stem.lower()).strip("-")


def clprobe_results(arguments: argparse.Namespace, files: list[Path]) -> dict[str, list[Result]]:
    """By the id of their file. A file that clprobe refuses has none."""
    command = [arguments.clprobe, "run", *files, "--icd", arguments.icd, "--format", "json"]
    command += ["--jobs", arguments.jobs, "--timeout", "300", "--no-confirm"]
    report = subprocess.run(command, stdout=subprocess.PIPE).stdout
    if not report:
        sys.exit("clprobe wrote no report")
    if arguments.report:
        arguments.report.write_bytes(report)
    results: dict[str, list[Result]] = {}
    for result in json.loads(report)["devices"][0]["results"]:
        results.setdefault(".".join(result["id"].split(".")[:2]), []).append(result)
    return results


def clprobe_verdict(results: list[Result]) -> tuple[str, str]:
    """The verdict, and the reason for it. The first result is the build's."""
    if not results:
        return "refused", ""
    for result in results:
        if result["outcome"] not in ("ok", "skipped"):
            verdict = "blocked" if result["outcome"] == "blocked" else "fail"
            return verdict, result.get("summary", result.get("reason", ""))
    tests = results[1:] or results
    if any(test["outcome"] == "ok" for test in tests):
        return "pass", ""
    return "skip", tests[0]["reason"]


def main() -> int:
    arguments = parse_arguments()
    files = test_files(arguments.piglit, arguments.match)
    if not files:
        sys.exit(f"no program test under {arguments.piglit} matches")
    if len({file_id(file) for file in files}) < len(files):
        sys.exit("two files have the same stem: narrow --match")
    theirs = tester_verdicts(arguments, files)
    results = clprobe_results(arguments, files)
    agreed: Counter[str] = Counter()
    for file in files:
        ours, reason = clprobe_verdict(results.get(file_id(file), []))
        if ours == theirs[file.name]:
            agreed[ours] += 1
        else:
            print(f"{file.name}: piglit {theirs[file.name]}, clprobe {ours} {reason}")
    share = 100 * agreed.total() / len(files)
    kinds = ", ".join(f"{count} {verdict}" for verdict, count in agreed.most_common())
    print(f"{agreed.total()} of {len(files)} verdicts agree ({share:.1f}%): {kinds}")
    return 0 if share >= arguments.least else 1


if __name__ == "__main__":
    sys.exit(main())

"""Runs the built clprobe on real drivers, and reads its reports."""

import functools
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

import jsonschema
import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CLPROBE_BUILD", ROOT / "build"))
CLPROBE = BUILD / "clprobe"
SCHEMA = json.loads((ROOT / "schema" / "report.schema.json").read_text())

# scripts/install-drivers.sh puts an .icd file for each of these in .drivers/icd.
ICD_FOLDER = Path(os.environ.get("CLPROBE_TEST_ICDS", ROOT / ".drivers" / "icd"))
DEBIAN_DRIVERS = ["pocl", "clover", "rusticl", "oclgrind"]
WORKING_DRIVERS = DEBIAN_DRIVERS + ["pocl-6.0", "pocl-7.1", "intel"]
FAILED = ("odd", "crashed", "timeout")

unsanitized = pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="this build is sanitized")
HAS_TIME = "CLPROBE_SLOW_TESTS" in os.environ
slow = pytest.mark.skipif(not HAS_TIME, reason="too slow for CI")


def installed(driver):
    return (ICD_FOLDER / f"{driver}.icd").exists()


def gets_the_battery(driver):
    """The simulator is slow, and each of Clover's many crashes costs a worker."""
    return installed(driver) and (HAS_TIME or driver not in ("clover", "oclgrind"))


def icd(driver):
    """The driver's .icd file. Skips the test if it is not installed."""
    if not installed(driver):
        assert driver != "pocl", "run scripts/install-drivers.sh first"
        pytest.skip(f"{driver} is not installed")
    return ICD_FOLDER / f"{driver}.icd"


def environment(**changes):
    """One in which Mesa shows its CPU devices. A value of None removes a variable."""
    merged = {**os.environ, "LP_CL": "1", "RUSTICL_ENABLE": "llvmpipe", **changes}
    # Its relative path would keep workers in the checkout, where compilers then leave their dumps.
    merged["PYTEST_CURRENT_TEST"] = None
    return {name: str(value) for name, value in merged.items() if value is not None}


def clprobe(*arguments, env=None, **options):
    return subprocess.run(
        [CLPROBE, *map(str, arguments)],
        env=environment(**(env or {})),
        capture_output=True,
        encoding="utf-8",
        timeout=1200,
        **options,
    )


@functools.cache
def programs_folder():
    return tempfile.TemporaryDirectory(prefix="clprobe-tests-")


@functools.cache
def compiled(name):
    """The path of a program, made of the C file of that name beside the tests."""
    path = Path(tempfile.mkdtemp(dir=programs_folder().name)) / "program"
    subprocess.run(["cc", ROOT / "tests" / "end_to_end" / name, "-o", path, "-lOpenCL", "-pthread"],
                   check=True)
    return path


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def valid_report(text):
    report = json.loads(text)
    jsonschema.validate(report, SCHEMA)
    return report


def report_of(*arguments, status=0, **options):
    """Runs a command that prints a report, and checks its exit status and its schema."""
    run = clprobe(*arguments, "--format", "json", **options)
    assert run.returncode == status, run.stderr
    return valid_report(run.stdout)


def results_of(report):
    """The results of the report's one device, by id."""
    (device,) = report["devices"]
    return {result["id"]: result for result in device["results"]}


def facts_of(report):
    (device,) = report["devices"]
    return device["facts"]


def failures_of(report):
    return {id: result for id, result in results_of(report).items() if result["outcome"] in FAILED}


def findings_of(report):
    """The set-up checks that have failed, by id."""
    return {check["id"]: check for check in report["setup"] if check["outcome"] in FAILED}


def steady_failures_of(report):
    """Without those that depend on the machine's load, or on which worker ran what."""
    # rusticl's race after clFinish may show in every repeat of one run, and in none of the next.
    return {id: result for id, result in failures_of(report).items()
            if result["repeatability"] == "always" and id != "events.status.finish"}


def faulty(faults, wraps="pocl", **variables):
    """Arguments and variables for a run on the faulty driver, with these faults staged."""
    library = icd(wraps).read_text().strip()
    env = {"FAULTY_DRIVER": faults, "FAULTY_DRIVER_WRAPS": library, **variables}
    return ["--icd", BUILD / "libfaulty_driver.so"], env


def faulty_report(faults, *arguments, status=0, **variables):
    driver, env = faulty(faults, **variables)
    return report_of(*driver, *arguments, status=status, env=env)

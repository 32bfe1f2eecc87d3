"""The executables of scripts/build-release.sh, on the oldest glibc and on another architecture."""

import json
import shutil
import subprocess

import pytest

from harness import (ICD_FOLDER, ROOT, clprobe, environment, failures_of, icd, results_of,
                     valid_report)

RELEASE = ROOT / "build-release"
OLD_LIBRARIES = RELEASE / "x86_64-compiler/x86_64-conda-linux-gnu/sysroot/lib64"
# Both of these need no more than that glibc, unlike Debian's.
DRIVER = "pocl-6.0"
LOADER = ICD_FOLDER.parent / DRIVER / "lib" / "libOpenCL.so.1"


def move_to_old_glibc(executable):
    """Workers are the same file, so they get it too."""
    subprocess.run(["patchelf", "--set-interpreter", OLD_LIBRARIES / "ld-2.17.so", "--force-rpath",
                    "--set-rpath", f"{OLD_LIBRARIES}:{LOADER.parent}", executable], check=True)
    assert str(OLD_LIBRARIES / "libc.so.6") in subprocess.check_output(
        [executable], env={"LD_TRACE_LOADED_OBJECTS": "1"}, encoding="utf-8")
    return executable


@pytest.fixture
def on_old_glibc(tmp_path):
    executable = move_to_old_glibc(shutil.copy(RELEASE / "x86_64/clprobe-linux-x86_64", tmp_path))

    def run(command, *arguments):
        report = tmp_path / "report.json"
        subprocess.run([executable, command, "-o", report, *arguments], check=True,
                       env=environment(OCL_ICD_VENDORS=icd(DRIVER)))
        return valid_report(report.read_bytes())

    return run


def test_the_battery_runs_on_the_oldest_glibc(on_old_glibc):
    report = on_old_glibc("run")
    results = results_of(report)
    listed = json.loads(clprobe("probes", "--format", "json").stdout)
    assert {probe["id"] for probe in listed} == set(results)
    assert [result for result in results.values() if "prevented_by" in result] == []
    assert results["barrier.basic"]["outcome"] == "ok"
    assert "algorithms.uneven-loop" in " ".join(failures_of(report))


def test_watch_records_a_program_on_the_oldest_glibc(on_old_glibc, tmp_path):
    clprobe("repro", "barrier.basic", "--icd", icd(DRIVER), "-o", tmp_path / "program.c")
    subprocess.run([RELEASE / "x86_64-compiler/bin/x86_64-conda-linux-gnu-gcc", "program.c",
                    f"-I{RELEASE / 'x86_64/include'}", LOADER], cwd=tmp_path, check=True)
    report = on_old_glibc("watch", "--", move_to_old_glibc(tmp_path / "a.out"))
    assert report["command"]["status"] == 0
    assert results_of(report)["app.mirror"]["outcome"] == "ok"
    assert {result["outcome"] for result in results_of(report).values()} == {"ok"}


def test_the_aarch64_build_makes_a_report(tmp_path):
    shutil.copy(RELEASE / "aarch64/clprobe-linux-aarch64", tmp_path / "clprobe")
    subprocess.run([ROOT / "tests/release/in-aarch64-root.sh", RELEASE / "aarch64-root",
                    "./clprobe", "--timeout", "300", "-o", "report.json", "--only",
                    "info,barrier.basic,atomics.counter,printf.double,host.floating-point"],
                   cwd=tmp_path, env=environment(POCL_CACHE_DIR="/tmp/cache", TMPDIR=None),
                   check=True)
    report = valid_report((tmp_path / "report.json").read_bytes())
    assert report["host"]["architecture"] == "aarch64"
    for probe in ["barrier.basic", "atomics.counter", "host.floating-point.kept"]:
        assert results_of(report)[probe]["outcome"] == "ok"
    assert "printf.double" in failures_of(report)

"""clprobe.exe, from its .zip, under Wine, whose OpenCL.dll passes calls to the host's drivers."""

import contextlib
import os
import signal
import subprocess
from pathlib import Path

import pytest

from harness import FAILED, clprobe, failures_of, faulty, icd, results_of, valid_report
from wine import CL_HEADERS, VENDORS, WINES_LOADER, on_drive, reg


def test_it_probes_pocl_and_writes_to_a_unicode_path(on_windows, tmp_path):
    report = on_windows("--only", "smoke,barrier.basic,printf.string-literal,printf.double",
                        "--label", "日本語", "-o", "отчёт 1.json", cwd=tmp_path)
    assert set(failures_of(report)) == {"printf.double"}
    assert results_of(report)["printf.string-literal"]["outcome"] == "ok"
    assert report["label"] == "日本語"
    assert valid_report((tmp_path / "отчёт 1.json").read_bytes()) == report


def test_its_reference_for_a_square_root_is_rounded_once(on_windows):
    report = on_windows("--only", "math.arithmetic.double")
    assert results_of(report)["math.arithmetic.double"]["outcome"] == "ok"


@pytest.fixture
def hangers(tmp_path):
    """Ends what a hanging driver has forked on the host, where Wine's job objects do not reach."""
    listing = tmp_path / "hangers"
    listing.touch()
    yield listing
    for process_id in listing.read_text().split():
        with contextlib.suppress(OSError):
            if b"--internal-worker" in Path(f"/proc/{process_id}/cmdline").read_bytes():
                os.kill(int(process_id), signal.SIGKILL)


@pytest.mark.parametrize("mishap, outcome", [("crash", "crashed"), ("hang", "timeout")])
def test_it_survives_a_driver(on_windows, hangers, mishap, outcome):
    (_, library), env = faulty(f"{mishap}-at-launch", FAULTY_DRIVER_HANGERS=hangers)
    report = on_windows("--only", "smoke", "--timeout", 5, status=3,
                        env={**env, "OCL_ICD_VENDORS": library})
    (failure,) = failures_of(report).values()
    assert (failure["outcome"], failure["call"]) == (outcome, "clEnqueueNDRangeKernel")


def test_a_crash_code_is_named(on_windows, tmp_path):
    subprocess.run(["x86_64-w64-mingw32-gcc-posix", "-shared", "-o", tmp_path / "crashing.dll",
                    Path(__file__).with_name("crashing_loader.c")], check=True)
    report = on_windows("--loader", "./crashing.dll", status=3, cwd=tmp_path)
    assert any("access violation, 0xC0000005" in check["observed"]
               for check in report["setup"] if check["outcome"] in FAILED)


@pytest.mark.parametrize("kind", ["sound", "icd2"])
def test_a_driver_that_crashes_at_load_leaves_anothers_results_whole(on_windows, drivers, kind,
                                                                     tmp_path):
    """The loader crashes too, as one does that loads all drivers."""
    subprocess.run(["x86_64-w64-mingw32-gcc-posix", "-shared", "-o", tmp_path / "loader.dll",
                    Path(__file__).with_name("crashing_loader.c")], check=True)
    chosen = ["--only", "smoke,barrier.basic,printf.double"]
    for name in ["crashing", kind]:
        reg(on_windows, "add", VENDORS, "/v", drivers[name], "/t", "REG_DWORD", "/d", "0")
    try:
        report = on_windows(*chosen, "--loader", on_drive(tmp_path / "loader.dll"))
    finally:
        reg(on_windows, "delete", VENDORS)

    def outcomes(of):
        return {id: result["outcome"] for id, result in results_of(of).items()}

    assert outcomes(report) == outcomes(on_windows(*chosen))
    assert outcomes(report)["barrier.basic"] == "ok"
    assert any("crashing.dll: the driver crashed" in check.get("summary", "")
               for check in report["setup"])


def test_a_platform_that_the_loader_also_shows_is_probed_once(on_windows, drivers):
    report = on_windows("list", env={"OCL_ICD_FILENAMES": drivers["sound"]})
    assert [driver["library"] for driver in report["drivers"]] == [drivers["sound"]]
    assert len(report["devices"]) == 1


def test_icd_names_one_driver(on_windows, drivers):
    report = on_windows("--icd", drivers["icd2"], "--only", "smoke")
    assert {result["outcome"] for result in results_of(report).values()} == {"ok"}
    assert [driver["library"] for driver in report["drivers"]] == [drivers["icd2"]]


def test_a_temporary_folder_that_is_not_ascii_blames_no_driver(on_windows, tmp_path):
    (tmp_path / "Врем").mkdir()
    # Wine sets TMP from the registry, whatever the host's environment has.
    reg(on_windows, "add", r"HKCU\Environment", "/v", "TMP", "/d", on_drive(tmp_path / "Врем"))
    try:
        results = results_of(on_windows("--only", "printf.string-literal,build.include.folder"))
    finally:
        reg(on_windows, "delete", r"HKCU\Environment", "/v", "TMP")
    assert results["printf.string-literal"]["outcome"] == "ok"
    assert "is not ASCII" in results["build.include.folder"]["reason"]


@pytest.mark.parametrize("probe, status", [
    ("printf.string-literal", None), ("build.include.nested", None), ("events.user.gate", None),
    ("events.profiling.rate", None), ("math.sin", None), ("barrier.basic", 0),
    ("workitem.out-of-range.sizes", 1)])
def test_reproducers_build_with_mingw(on_windows, tmp_path, probe, status):
    """Wine's OpenCL.dll cannot run those without a status as Windows would."""
    clprobe("repro", probe, "--icd", icd("pocl"), "-o", tmp_path / "bug.c")
    link = [] if status is None else ["-o", "bug.exe", "-static", WINES_LOADER]
    subprocess.run(["x86_64-w64-mingw32-gcc-posix", "-Wall", "-Werror", f"-I{CL_HEADERS}", "bug.c",
                    *(link or ["-c"])], cwd=tmp_path, check=True)
    if link:
        ran = subprocess.run(["wine", "bug.exe"], cwd=tmp_path, env=on_windows.environment,
                             stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        assert ran.returncode == status


def test_doctor_reads_the_registry(on_windows, drivers):
    adapter = (r"HKLM\SYSTEM\CurrentControlSet\Control\Class"
               r"\{4d36e968-e325-11ce-bfc1-08002be10318}\0007")
    reg(on_windows, "add", adapter, "/v", "OpenCLDriverName", "/d", drivers["sound"])
    for library, setting in [(r"C:\off.dll", "1"), (drivers["crashing"], "0")]:
        reg(on_windows, "add", VENDORS, "/v", library, "/t", "REG_DWORD", "/d", setting)
    try:
        report = on_windows("doctor", status=1, env={"OCL_ICD_FILENAMES": r"C:\gone.dll"})
    finally:
        reg(on_windows, "delete", VENDORS)
        reg(on_windows, "delete", adapter)

    found = [(check["subject"], check["summary"])
             for check in report["setup"] if check["id"] == "setup.registry"]
    for key, words in [("OCL_ICD_FILENAMES", "gone.dll does not exist"),
                       (adapter, "sound.dll works, but the loader"),
                       (VENDORS, "off.dll is switched off"),
                       (VENDORS, "crashing.dll: the driver crashed")]:
        assert any(subject == key and words in summary for subject, summary in found)
    assert len(report["devices"]) == 1


def test_layers_in_the_registry_are_named(on_windows, tmp_path):
    subprocess.run(["x86_64-w64-mingw32-gcc-posix", "-shared", "-o", tmp_path / "layered.dll",
                    Path(__file__).with_name("layered_loader.c")], check=True)
    layers = r"HKLM\SOFTWARE\Khronos\OpenCL\Layers"
    reg(on_windows, "add", layers, "/v", r"C:\tracer.dll", "/t", "REG_DWORD", "/d", "5")
    try:
        report = on_windows("doctor", "--loader", "./layered.dll", status=1, cwd=tmp_path)
    finally:
        reg(on_windows, "delete", layers)
    (check,) = [one for one in report["setup"] if one["id"] == "setup.layers"]
    assert "tracer.dll" in check["summary"] and "reg delete" in check["advice"]


def test_it_can_probe_in_its_own_process(on_windows):
    report = on_windows("--in-process", "--only", "barrier.basic")
    assert results_of(report)["barrier.basic"]["outcome"] == "ok"

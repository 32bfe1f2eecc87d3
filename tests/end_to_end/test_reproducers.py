"""A reproducer builds with one plain command, and agrees with its probe."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import clprobe, environment, faulty, icd, results_of


def built(source):
    subprocess.run(["cc", "-std=c99", "-Wall", "-Werror", source, "-o", source.with_suffix(".out"),
                    "-lOpenCL"], check=True)
    return source.with_suffix(".out")


def run_on(driver, program, *arguments):
    """In its own folder, since a failing compiler may leave dumps where it stands."""
    return subprocess.run([program, *arguments], cwd=program.parent,
                          env=environment(OCL_ICD_VENDORS=icd(driver)),
                          capture_output=True, encoding="utf-8", errors="replace", timeout=40)


def verdicts(driver, sources):
    """Whether each reproducer passes, by its probe's id."""
    def passes(source):
        try:
            run = run_on(driver, built(source))
        except subprocess.TimeoutExpired:
            return False  # a driver that has damaged its heap may hang as well as crash
        assert "No such device" not in run.stderr
        return run.returncode == 0

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return dict(zip((source.stem for source in sources), pool.map(passes, sources)))


def write_reproducers(driver, ids, folder):
    run = clprobe("repro", *ids, "--repro-dir", folder, "--icd", icd(driver))
    assert run.returncode == 0, run.stderr
    sources = [folder / f"{id}.c" for id in ids]
    for source in sources:
        assert source.exists() or f"{source.stem} has no reproducer, because " in run.stderr
    return [source for source in sources if source.exists()]


@pytest.mark.parametrize("driver", ["pocl", "rusticl", "clover"])
def test_the_reproducer_of_each_oddity_fails(battery, driver, tmp_path):
    results = results_of(battery(driver))
    ids = [oddity["id"] for oddity in battery(driver)["devices"][0]["oddities"]
           if results[oddity["id"]]["repeatability"] == "always"
           and results[oddity["id"]]["outcome"] != "timeout"]
    found = verdicts(driver, write_reproducers(driver, ids, tmp_path))
    assert len(found) > len(ids) / 2
    assert [id for id, passes in found.items() if passes] == []


def test_reproducers_of_passing_probes_pass(battery, tmp_path):
    ids = [id for id, result in results_of(battery("pocl")).items() if result["outcome"] == "ok"]
    # Set CLPROBE_TEST_STRIDE=1 to try them all.
    sample = ids[::int(os.environ.get("CLPROBE_TEST_STRIDE", 30))]
    found = verdicts("pocl", write_reproducers("pocl", sample, tmp_path))
    assert len(found) >= 0.95 * len(sample)
    assert [id for id, passes in found.items() if not passes] == []


def test_a_reproducer_tells_a_faulty_driver_from_a_mended_one(tmp_path):
    source = tmp_path / "bug.c"
    assert clprobe("repro", "printf.double", "-o", source, "--icd", icd("pocl")).returncode == 0
    failed = run_on("pocl", built(source))
    assert failed.returncode == 1
    assert "0.333333333333333" in failed.stdout and "0.333333343267441" in failed.stdout
    assert run_on("pocl-7.1", built(source), "7.1").returncode == 0


def test_the_reproducer_of_a_crash_in_a_launch_waits_for_the_kernel(tmp_path):
    source = tmp_path / "bug.c"
    driver, env = faulty("crash-at-launch")
    clprobe("repro", "smoke.read-back", "-o", source, *driver, env=env)
    assert "clFinish(queue)" in source.read_text().split("clEnqueueNDRangeKernel(")[-1]
    assert run_on("pocl", built(source)).returncode == 0

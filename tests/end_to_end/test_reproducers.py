"""A reproducer builds with one plain command, and agrees with its probe."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import (clprobe, environment, failures_of, faulty, icd, report_of, results_of, slow,
                     steady_failures_of)


def built(source):
    subprocess.run(["cc", "-std=c99", "-Wall", "-Werror", source, "-o", source.with_suffix(".out"),
                    "-lOpenCL"], check=True)
    return source.with_suffix(".out")


def run_on(driver, program, *arguments):
    """In its own folder, since a failing compiler may leave dumps where it stands."""
    return subprocess.run([program, *arguments], cwd=program.parent,
                          env=environment(OCL_ICD_VENDORS=icd(driver)),
                          capture_output=True, encoding="utf-8", errors="replace", timeout=40)


def outcomes(driver, sources):
    """What each reproducer shows, in the words of a report, by its probe's id."""
    def outcome(source):
        try:
            run = run_on(driver, built(source))
        except subprocess.TimeoutExpired:
            return "timeout"
        # A driver may also end the process by itself, once the reproducer has found it.
        exited = run.returncode > 0 and "Using " in run.stderr and "FAILED: " not in run.stdout
        if run.returncode < 0 or exited:
            return "crashed"
        if run.returncode == 1 and "FAILED: " in run.stdout:
            return "odd"
        if run.returncode == 0 and run.stdout.endswith("ok\n"):
            return "ok"
        return f"exit status {run.returncode}: {run.stderr}"

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return dict(zip((source.stem for source in sources), pool.map(outcome, sources)))


def write_reproducers(driver, ids, folder):
    run = clprobe("repro", *ids, "--repro-dir", folder, "--icd", icd(driver))
    assert run.returncode == 0, run.stderr
    sources = [folder / f"{id}.c" for id in ids]
    for source in sources:
        assert source.exists() or f"{source.stem} has no reproducer, because " in run.stderr
    return [source for source in sources if source.exists()]


@pytest.mark.parametrize("driver", ["pocl", pytest.param("rusticl", marks=slow), "clover"])
def test_the_reproducer_of_each_oddity_fails_as_its_probe_did(battery, driver, tmp_path):
    results = results_of(battery(driver))
    steady = steady_failures_of(battery(driver))
    ids = [oddity["id"] for oddity in battery(driver)["devices"][0]["oddities"]
           if oddity["id"] in steady and results[oddity["id"]]["outcome"] != "timeout"]
    found = outcomes(driver, write_reproducers(driver, ids, tmp_path))
    assert len(found) > len(ids) / 2
    # A driver that has damaged its heap may hang as well as crash.
    assert {id: outcome.replace("timeout", "crashed") for id, outcome in found.items()} == {
        id: results[id]["outcome"] for id in found}


def test_reproducers_of_passing_probes_pass(battery, tmp_path):
    ids = [id for id, result in results_of(battery("pocl")).items() if result["outcome"] == "ok"]
    # Set CLPROBE_TEST_STRIDE=1 to try them all.
    sample = ids[::int(os.environ.get("CLPROBE_TEST_STRIDE", 50))]
    found = outcomes("pocl", write_reproducers("pocl", sample, tmp_path))
    assert len(found) >= 0.95 * len(sample)
    assert found == dict.fromkeys(found, "ok")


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


@pytest.mark.parametrize("id", ["algorithms.reduce.doubling", "math.sin",
                                "barrier.control-flow.divergent-tail"])
def test_a_test_file_fails_where_its_probe_does_and_passes_elsewhere(id, tmp_path):
    path = tmp_path / "bug.cl"
    assert clprobe("repro", id, "-o", path, "--icd", icd("pocl")).returncode == 0
    assert len(path.read_text().splitlines()) <= 60
    assert failures_of(report_of("run", path, "--icd", icd("pocl"), "--no-confirm"))
    assert not failures_of(report_of("run", path, "--icd", icd("oclgrind")))


@pytest.mark.parametrize("parameter, given, last", [
    ("struct S p", "int[3] 10 20 30", "p.c"), ("int3 p", "int3 10 20 30", "p.z"),
    ("float4 p", "float4 0 10 20 30", "p.w"), ("uchar2 p", "uchar2 20 30", "p.y")])
def test_a_reproducer_passes_a_value_whole(parameter, given, last, tmp_path):
    (tmp_path / "k.cl").write_text(f"""/*!
[config]
[test]
kernel_name: k
arg_out: 0 buffer int[1] 30
arg_in: 1 {given}
!*/
struct S {{ int a, b, c; }};
kernel void k(global int* out, {parameter}) {{ *out = hadd((int){last}, 31); }}
""")
    driver, env = faulty("redefines-a-built-in", FAULTY_DRIVER_MACRO="hadd(a, b) rhadd(a, b)")
    clprobe("run", tmp_path / "k.cl", *driver, "--no-confirm", "--repro-dir", tmp_path, env=env)
    assert outcomes("pocl", [tmp_path / "file.k.k.c"]) == {"file.k.k": "ok"}
    assert " * See" not in (tmp_path / "file.k.k.c").read_text()


def test_the_reproducer_of_a_hang_says_so_and_ends(tmp_path):
    (tmp_path / "k.cl").write_text("""/*!
[config]
[test]
kernel_name: k
arg_in: 0 buffer int[1] 1
!*/
kernel void k(volatile global int* busy) { while (*busy) {} }
""")
    clprobe("run", tmp_path / "k.cl", "--icd", icd("oclgrind"), "--timeout", 2, "--no-confirm",
            "--repro-dir", tmp_path)
    run = run_on("oclgrind", built(tmp_path / "file.k.k.c"))
    assert (run.returncode, run.stdout) == (1, "FAILED: it hangs\n")


def test_a_probe_of_the_host_api_is_no_test_file(tmp_path):
    run = clprobe("repro", "images.fill", "-o", tmp_path / "bug.cl", "--icd", icd("pocl"))
    assert run.returncode == 2 and "cannot be a test file, because" in run.stderr
    assert not (tmp_path / "bug.cl").exists()

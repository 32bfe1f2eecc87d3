"""`clprobe reduce`, with staged faults and with those of real drivers."""

import os
import shlex
import shutil
import signal
import subprocess

import pytest

from harness import (CLPROBE, ROOT, clprobe, environment, failures_of, faulty, icd, report_of,
                     results_of, slow, valid_report, wait_until)
from test_kernels_are_clean import complaints_in

HEADER = """/*!
[config]
build_options: -D STEPS=3

[test]
kernel_name: blend
global_size: 16
local_size: 4
arg_in: 0 buffer uint[16] from 1 step 3
arg_in: 1 buffer uint[16] repeat 0
arg_in: 2 buffer uint[16] repeat 0
arg_in: 3 uint 5
!*/
"""
BLEND = HEADER + """#define MEAN(a, b) hadd(a, b)
uint scaled(uint value) { return 2 * value; }

kernel void blend(global const uint* in, global uint* out, global uint* other, uint weight) {
  const size_t id = get_global_id(0);
  uint level = 7;
  uint total = 0;
  for (uint step = 0; step != STEPS; ++step) total += scaled(in[id]) + step;
#ifdef __OPENCL_VERSION__
  other[id] = total * weight;
#endif
  out[id] = level + MEAN(in[id], 2u);
}
"""
# The driver rounds a mean up, or reads one line wrongly.
ROUNDS_UP = ("redefines-a-built-in", {"FAULTY_DRIVER_MACRO": "hadd(a, b) rhadd(a, b)"})
MISREADS = ("misreads", {"FAULTY_DRIVER_MISREADS": "  uint level = 7|  uint level = 8"})


def staged(fault, variables):
    driver, env = faulty(fault, wraps="rusticl", **variables)
    return [*driver, "--against", icd("oclgrind")], env


def kernel_in(path):
    return path.read_text().split("!*/\n")[1]


def status_of_c_program(path, driver, device, **variables):
    subprocess.run(["cc", path, "-o", path.with_suffix(""), "-lOpenCL"], check=True)
    return subprocess.run([path.with_suffix(""), *device], capture_output=True,
                          env=environment(OCL_ICD_VENDORS=driver, **variables)).returncode


def test_a_wrong_result_gets_a_test_a_program_a_patch_and_a_report(tmp_path):
    (tmp_path / "blend.cl").write_text(BLEND)
    (tmp_path / "reduced").mkdir()
    (tmp_path / "reduced/blend.md").write_text("my notes")
    drivers, env = staged(*MISREADS)
    home = drivers[:2]
    run = clprobe("reduce", "blend.cl", *drivers, "-o", "report.json", env=env, cwd=tmp_path)
    assert run.returncode == 0, run.stderr

    assert (tmp_path / "reduced/blend.md").read_text() == "my notes"
    small = tmp_path / "reduced/blend-2.cl"
    assert len(kernel_in(small).splitlines()) == 4 and "uint level = 7" in kernel_in(small)
    assert failures_of(report_of("run", small, *home, "--no-confirm", env=env))
    assert not failures_of(report_of("run", small, "--icd", icd("oclgrind")))
    assert status_of_c_program(small.with_suffix(".c"), home[1], [], **env) == 1
    assert status_of_c_program(small.with_suffix(".c"), icd("oclgrind"), ["Oclgrind"]) == 0

    page = small.with_suffix(".md").read_text()
    assert small.read_text() in page and "| Expected | 7 |" in page and "| Observed | 8 |" in page
    assert "| Passes on | Oclgrind" in page
    assert "blend.cl:19" in page and "blend.cl:19" in run.stdout
    subprocess.run(["patch", "-i", small.with_suffix(".patch")], cwd=tmp_path, check=True)
    assert (tmp_path / "blend.cl").read_text() == BLEND.replace("uint level", "volatile uint level")

    saved = (tmp_path / "report.json").read_text()
    result = results_of(valid_report(saved))["file.blend.reduced"]
    assert result["advice_tested"] and "level" not in saved
    # One driver against one shows nobody to be wrong.
    assert result["blame"] == "unknown" and "do not show that this driver" in page


@slow
def test_run_prints_the_command_when_it_blames_a_driver(tmp_path):
    (tmp_path / "my blend.cl").write_text(BLEND)
    drivers, env = staged(*MISREADS)
    run = clprobe("run", tmp_path / "my blend.cl", *drivers[:2], "--icd", icd("pocl"), env=env)
    assert shlex.split(run.stderr.splitlines()[-1]) == [
        "clprobe", "reduce", str(tmp_path / "my blend.cl"), "--device", "1",
        f"--icd={drivers[1]}", f"--icd={icd('pocl')}"]


def test_a_gpu_gets_no_candidate_that_spins_or_strays(tmp_path):
    """The loop ends only at one value, so many cuts make it endless."""
    (tmp_path / "blend.cl").write_text(BLEND.replace("MEAN(in[id], 2u)", "total").replace(
        "scaled(in[id]) + step", "MEAN(in[id + step - step], step)"))
    drivers, env = staged("gpu," + ROUNDS_UP[0], ROUNDS_UP[1])
    run = clprobe("reduce", "blend.cl", *drivers, env=env, cwd=tmp_path)
    # After a hang the GPU would have got no more candidates.
    assert run.returncode == 0 and "No cut is left to try" in run.stdout, run.stdout + run.stderr
    kernel = kernel_in(tmp_path / "reduced/blend.cl")
    assert "hadd(" in kernel and len(kernel.splitlines()) <= 6


@pytest.mark.parametrize("fault, variables, words", [
    pytest.param("crashes-on-hadd", {}, "a crash", marks=slow),
    ("redefines-a-built-in", {"FAULTY_DRIVER_MACRO": "hadd(a, b) lost"}, "a refused build"),
])
def test_a_fault_of_the_build_needs_no_launch(tmp_path, fault, variables, words):
    (tmp_path / "blend.cl").write_text(BLEND)
    drivers, env = staged(fault, variables)
    run = clprobe("reduce", "blend.cl", *drivers, env=env, cwd=tmp_path)
    assert run.returncode == 0, run.stderr
    small = tmp_path / "reduced/blend.cl"
    assert words in small.with_suffix(".md").read_text() and "[test]" not in small.read_text()
    assert "hadd(" in kernel_in(small) and len(kernel_in(small).splitlines()) <= 4
    assert status_of_c_program(small.with_suffix(".c"), drivers[1], [], **env) != 0


@pytest.mark.parametrize("right, wrong, reason", [
    ("other[id] =", "other[0] +=", "mistake of its own (race)"),
    ("other[id] =", "other[id + 1] =", "mistake of its own (out-of-bounds)"),
    ("other[id] =", "nothing[id] =", "no driver here builds it"),
    ("MEAN(in[id], 2u)", "1", "it does not fail on"),
])
def test_only_a_fault_of_the_driver_is_reduced(tmp_path, right, wrong, reason):
    (tmp_path / "blend.cl").write_text(BLEND.replace(right, wrong))
    drivers, env = staged(*ROUNDS_UP)
    run = clprobe("reduce", "blend.cl", *drivers, env=env, cwd=tmp_path)
    assert run.returncode == 1 and reason in run.stderr, run.stderr
    assert not (tmp_path / "reduced").exists()


@pytest.mark.parametrize("operands, words", [
    ([], "exactly one test file"), (["."], "is a folder"), (["absent.cl"], "absent.cl")])
def test_bad_input_is_named(tmp_path, operands, words):
    run = clprobe("reduce", *operands, cwd=tmp_path)
    assert run.returncode == 2 and words in run.stderr


@slow
def test_no_recording_or_report_is_replaced_and_no_old_patch_is_left(tmp_path):
    """With no time, the kernel is saved uncut."""
    (tmp_path / "blend.cl").write_text(BLEND.replace("MEAN(in[id], 2u)", "hadd(in[id], 2u)"))
    drivers, env = staged(*ROUNDS_UP)

    def reduced(*arguments):
        run = clprobe("reduce", *arguments, *drivers, "--save", "bug", env=env, cwd=tmp_path)
        assert run.returncode == 0, run.stderr
        return run.stdout

    assert "write hadd() out" in reduced("blend.cl")
    first = (tmp_path / "bug/blend.cl").read_text()
    subprocess.run(["patch", "-i", "bug/blend.patch", "-o", "patched.cl"], cwd=tmp_path, check=True)
    assert not failures_of(report_of("run", tmp_path / "patched.cl", *drivers[:2], env=env))

    reduced(tmp_path / "bug/blend.cl", "--seconds", 0.01, "-o", "bug/blend-2.md", "-o", "r.json")
    assert tmp_path.name not in (tmp_path / "r.json").read_text()
    assert (tmp_path / "bug/blend.cl").read_text() == first
    assert "## The kernel" in (tmp_path / "bug/blend-3.md").read_text()

    assert "the time ran out" in reduced("blend.cl", "--seconds", 0.01)
    assert not (tmp_path / "bug/blend.patch").exists()
    assert (tmp_path / "bug/blend.cl").read_text().count("/*!") == 1


def test_ctrl_c_keeps_the_best_so_far(tmp_path):
    (tmp_path / "blend.cl").write_text(BLEND)
    drivers, env = staged(*ROUNDS_UP)
    with subprocess.Popen([CLPROBE, "reduce", "blend.cl", *drivers], env=environment(**env),
                          cwd=tmp_path, stdout=subprocess.PIPE, encoding="utf-8") as process:
        # It makes the folder when the search starts.
        wait_until((tmp_path / "reduced").exists)
        process.send_signal(signal.SIGINT)
        assert "It was interrupted" in process.stdout.read()
    assert process.returncode == 0
    small = tmp_path / "reduced/blend.cl"
    assert status_of_c_program(small.with_suffix(".c"), drivers[1], [], **env) == 1


@slow
@pytest.mark.parametrize("name, driver", [("tree-sum", "pocl"), ("pointer", "pocl-7.1")])
def test_real_faults_in_long_kernels(tmp_path, name, driver):
    file = shutil.copy(ROOT / f"tests/data/reduce/{name}.cl", tmp_path)
    run = clprobe("reduce", file, "--icd", icd(driver), "--against", icd("intel"), "--seconds", 600,
                  cwd=tmp_path)
    assert run.returncode == 0, run.stderr
    small = tmp_path / f"reduced/{name}.cl"
    assert len(kernel_in(small).splitlines()) <= 25
    assert status_of_c_program(small.with_suffix(".c"), icd(driver), []) != 0
    assert status_of_c_program(small.with_suffix(".c"), icd("intel"), ["Intel"]) == 0
    subprocess.run(["patch", "-i", small.with_suffix(".patch")], cwd=tmp_path, check=True)
    assert not failures_of(report_of("run", file, "--icd", icd(driver)))


@slow
@pytest.mark.parametrize("probe", ["pointer-on-one-path", "untaken-return"])
def test_without_oclgrind_no_pointer_is_left_unset_and_no_barrier_divergent(
        tmp_path, without_oclgrind, probe):
    driver = ["--icd", icd("pocl-7.1")]
    run = clprobe("reduce", ROOT / f"kernels/barrier/{probe}.cl", *driver, "--against", driver[1],
                  env=without_oclgrind, cwd=tmp_path)
    assert run.returncode == 0 and "No cut is left" in run.stdout, run.stdout + run.stderr
    inspected = report_of("run", tmp_path / "reduced", "--icd", icd("oclgrind"), "--keep-logs",
                          "--options=-cl-opt-disable")
    assert complaints_in(inspected) == {} and not failures_of(inspected)


@slow
def test_a_compiler_that_crashes_leaves_nothing_in_the_folder(tmp_path):
    run = clprobe("reduce", ROOT / "tests/data/reduce/compiler-crash.cl", "--icd",
                  icd("pocl-7.1"), "--against", icd("intel"), "--seconds", 1, cwd=tmp_path)
    assert run.returncode == 0 and "the driver crashed" in run.stdout, run.stdout + run.stderr
    assert os.listdir(tmp_path) == ["reduced"]


@slow
def test_a_gpu_alone_is_its_own_reference(tmp_path, without_oclgrind):
    driver, env = faulty("gpu", **without_oclgrind)
    run = clprobe("reduce", ROOT / "tests/data/reduce/tree-sum.cl", *driver, "--against", driver[1],
                  "--seconds", 600, env=env, cwd=tmp_path)
    assert run.returncode == 0, run.stderr
    assert len(kernel_in(tmp_path / "reduced/tree-sum.cl").splitlines()) <= 25
    assert "Oclgrind (it is not installed)" in (tmp_path / "reduced/tree-sum.md").read_text()


@slow
@pytest.mark.parametrize("driver, other",
                         [("pocl", "intel"), ("pocl-7.1", "intel"), ("intel", "pocl-7.1")])
def test_generated_kernels_come_down_as_plain_text(tmp_path, driver, other):
    """CLPROBE_TEST_KERNELS says among how many kernels the failures are sought."""
    count = os.environ.get("CLPROBE_TEST_KERNELS", 300)
    clprobe("fuzz", "--seed", 1, "--count", count, "--emit", tmp_path)
    failures = failures_of(report_of("run", tmp_path, "--icd", icd(driver), "--no-confirm"))
    lines = []
    for file in sorted({result["file"] for result in failures.values()})[:10]:
        run = clprobe("reduce", file, "--icd", icd(driver), "--against", icd(other), cwd=tmp_path)
        assert run.returncode == 0, run.stderr
        small = tmp_path / "reduced" / os.path.basename(file)
        inspected = report_of("run", small, "--icd", icd("oclgrind"), "--keep-logs",
                              env={"OCLGRIND_DATA_RACES": 1})
        assert complaints_in(inspected) == {}
        lines.append(len(kernel_in(small).splitlines()))
        print(small.name, lines[-1], "lines, patch:", small.with_suffix(".patch").exists())
    assert sum(each <= 25 for each in lines) >= 0.9 * len(lines)

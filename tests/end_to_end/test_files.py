"""Users' own kernels and test files."""

import re
import subprocess
import sys

import pytest

from harness import (
    ROOT,
    clprobe,
    environment,
    failures_of,
    faulty_report,
    icd,
    report_of,
    results_of,
    valid_report,
)

EXAMPLES = ROOT / "examples"
STORE = "kernel void k(global int* out) { out[get_global_id(0)] = 7; }\n"
SEVEN = "arg_out: 0 buffer int[1] 7"
# Writes the binary of the source on stdin to stdout.
COMPILER = """
import ctypes as c, sys
cl = c.CDLL("libOpenCL.so.1")
cl.clCreateContextFromType.restype = cl.clCreateProgramWithSource.restype = c.c_void_p
ALL_DEVICES, BINARY_SIZES, BINARIES, WORD = c.c_uint64(0xFFFFFFFF), 0x1165, 0x1166, c.c_size_t(8)
context = c.c_void_p(cl.clCreateContextFromType(None, ALL_DEVICES, None, None, None))
source = c.c_char_p(sys.stdin.buffer.read())
program = c.c_void_p(cl.clCreateProgramWithSource(context, 1, c.byref(source), None, None))
assert cl.clBuildProgram(program, 0, None, b"", None, None) == 0
size = c.c_size_t()
cl.clGetProgramInfo(program, BINARY_SIZES, WORD, c.byref(size), None)
binary = c.create_string_buffer(size.value)
cl.clGetProgramInfo(program, BINARIES, WORD, c.byref(c.pointer(binary)), None)
sys.stdout.buffer.write(binary.raw)
"""


def with_header(*tests, config="", source=STORE):
    sections = "".join(f"[test]\n{test}\n" for test in tests)
    return f"/*!\n[config]\nkernel_name: k\n{config}\n{sections}!*/\n{source}"


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode())
    return folder


def run_files(*arguments, driver="pocl", status=0):
    return report_of("run", *arguments, "--icd", icd(driver), status=status)


def outcomes_of(report):
    results = results_of(report).items()
    return {id: result["outcome"] for id, result in results if id.startswith("file.")}


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """The results of one run over a folder with a file of each kind."""
    untidy = with_header("name: größe\t# 大小\narg_out:\t0 buffer int[1] \\\n\t7")
    files = {
        "broken.cl": '#include "lib/outer.h"\n',
        "lib/outer.h": '#include "inner.h"\n',
        "lib/inner.h": "\n\nconstant int x = undeclared;\n",
        "unbuilt.cl": with_header(SEVEN, source="nonsense"),
        "refused.cl": with_header(config="expect_build_fail: true", source="nonsense"),
        "accepted.cl": with_header(config="expect_build_fail: true"),
        "naïve kernel.cl": "\ufeff" + untidy.replace("\n", "\r\n"),
        "extension.cl": with_header(SEVEN, config="require_device_extensions: cl_none"),
        "device.cl": with_header(SEVEN, config="device_regex: ^no such device$"),
        "platform.cl": with_header(SEVEN, config="platform_regex: Port[a-z]+ Comp"),
        "store.cl": with_header(
            "name: wrong\nglobal_size: 4 0 0\narg_out: 0 buffer int2[2] 7 7 7 8",
            "name: known\nexpect_test_fail: true\narg_out: 0 buffer int[1] 8",
            f"name: cured\nexpect_test_fail: true\n{SEVEN}",
            "name: unwritten\narg_out: 0 buffer int[2] 7 0",
            f"name: overrun\nglobal_size: 4 0 0\n{SEVEN}",
            "name: offset\nglobal_offset: 1 0 0\n"
            "arg_in: 0 buffer int[2] 1 2\narg_out: 0 buffer int[2] 1 7",
            f"name: huge group\nglobal_size: 1000000 0 0\nlocal_size: 1000000 0 0\n{SEVEN}",
            "name: nan\nglobal_size: 2 0 0\narg_out: 0 buffer float[2] nan nan",
            f"name: surplus\n{SEVEN}\narg_in: 1 int 0",
        ),
        "vectors.cl": with_header(
            "arg_out: 0 buffer int3[2] 1 2 3 2 4 6\narg_in: 1 int3 1 2 3\n"
            "arg_in: 2 buffer int3[1] NULL",
            source="kernel void k(global int3* out, int3 x, local int3* kept) {\n"
            "  *kept = x; out[0] = *kept; out[1] = *kept * 2;\n}\n",
        ),
    }
    folder = write(tmp_path_factory.mktemp("my kernels"), files)
    return results_of(run_files(folder, "--no-confirm"))


@pytest.mark.parametrize("driver", ["pocl", "oclgrind"])
def test_the_examples_pass(driver):
    assert outcomes_of(run_files(EXAMPLES, driver=driver)) == {
        "file.group-sums": "ok",
        "file.group-sums.two-groups-of-four": "ok",
        "file.mirror-image": "ok",
        "file.mirror-image.four-pixels": "ok",
        "file.saxpy": "ok",
        "file.saxpy.small-integers": "ok",
        "file.saxpy.rounding": "ok",
        "file.saxpy.a-zero-factor-ignores-x": "ok",
    }


def test_a_plain_kernel_is_built_with_the_options_and_measured():
    report = run_files(EXAMPLES / "reduce.cl", "--options", "-D TILE=100", driver="oclgrind")
    assert outcomes_of(report) == {"file.reduce": "ok", "file.reduce.limits": "ok"}
    scale, sums = results_of(report)["file.reduce"]["observed"].splitlines()
    assert scale.startswith("scale: group limit 1024, local 0 B, private ")
    assert sums.startswith("sum_groups: group limit 1024, local 400 B, private ")


def test_a_failed_build_is_a_hazard_whose_log_names_the_header(mixed):
    result = mixed["file.broken"]
    assert (result["outcome"], result["severity"]) == ("odd", "hazard")
    assert re.search(r"inner\.h:3:.*undeclared", result["log"])
    assert mixed["file.unbuilt.k"]["outcome"] == "blocked"


@pytest.mark.parametrize(
    "id, outcome, words",
    [
        ("refused", "ok", ""),
        ("accepted", "odd", "expect_build_fail is accepted"),
        ("na-ve-kernel.gr-e", "ok", ""),
        ("extension.k", "skipped", "cl_none"),
        ("device.k", "skipped", "does not match"),
        ("platform.k", "ok", ""),
        ("store.wrong", "odd", "argument 0 [1].s1: expected 8, got 7 (1 of 4 wrong)"),
        ("store.known", "ok", ""),
        ("store.cured", "odd", "in spite of expect_test_fail"),
        ("store.unwritten", "odd", "nothing was stored"),
        ("store.overrun", "odd", "past the end"),
        ("store.offset", "ok", ""),
        ("store.huge-group", "skipped", "groups of 1000000"),
        ("store.surplus", "odd", "k takes 1 argument, and the test gives 2"),
        ("vectors.k", "ok", ""),
    ],
)
def test_each_kind_of_test_gets_its_verdict(mixed, id, outcome, words):
    result = mixed[f"file.{id}"]
    assert result["outcome"] == outcome
    assert words in result.get("summary", "") + result.get("reason", "")
    assert result.get("severity") == ("hazard" if outcome == "odd" else None)


def test_a_number_in_place_of_nan_is_a_note(mixed):
    result = mixed["file.store.nan"]
    assert (result["outcome"], result["severity"]) == ("odd", "note")
    assert (result["expected"].lower(), result["observed"]) == ("nan", "1e-44")


def test_a_malformed_file_is_named_and_the_others_still_run(tmp_path):
    files = {"bad.cl": with_header("arg_in: 0 buffer int[99999999999] random"), "good.cl": STORE}
    arguments = [write(tmp_path, files), tmp_path / "gone.cl", "--icd", icd("oclgrind")]
    run = clprobe("run", *arguments, "--format", "json")
    assert run.returncode == 2
    assert "bad.cl:6: the argument is past the limit of 256 MiB" in run.stderr
    assert "gone.cl: No such file" in run.stderr
    assert outcomes_of(valid_report(run.stdout)) == {"file.good": "ok", "file.good.limits": "ok"}


def test_a_folder_without_kernels_is_refused(tmp_path):
    run = clprobe("run", tmp_path)
    assert (run.returncode, run.stdout) == (2, "")
    assert "holds no .cl or .program_test file" in run.stderr


def test_an_endless_kernel_times_out_and_a_crash_is_contained(tmp_path):
    spin = "kernel void k(volatile global int* p) { while (*p == 0) {} }"
    wild = "kernel void k(ulong address) { *(volatile global int*)address = 1; }"
    files = {
        "spin.cl": with_header("arg_in: 0 buffer int[1] 0", source=spin),
        "wild.cl": with_header("arg_in: 0 ulong 8", source=wild),
        "works.cl": with_header(SEVEN),
    }
    report = run_files(write(tmp_path, files), "--timeout", 6, "--no-confirm")
    failures = {id: (one["outcome"], one["severity"]) for id, one in failures_of(report).items()}
    assert failures == {"file.spin.k": ("timeout", "hazard"), "file.wild.k": ("crashed", "hazard")}
    assert outcomes_of(report)["file.works.k"] == "ok"


def test_a_wrong_result_fails_the_gate_and_has_a_reproducer_that_needs_no_file(tmp_path):
    test = with_header("arg_out: 0 buffer int[1] 8", source='#include "store.h"\n')
    write(tmp_path, {"wrong.cl": test, "store.h": STORE})
    run_files(tmp_path / "wrong.cl", "--fail-on", "hazard", "--repro-dir", tmp_path, status=1)
    (tmp_path / "store.h").unlink()
    program = tmp_path / "reproducer"
    subprocess.run(["cc", tmp_path / "file.wrong.k.c", "-lOpenCL", "-o", program], check=True)
    env = environment(OCL_ICD_VENDORS=icd("pocl"))
    run = subprocess.run([program], env=env, capture_output=True, encoding="utf-8")
    assert run.returncode == 1
    assert "expected 8, got 7" in run.stdout + run.stderr


def test_a_group_limit_below_the_devices_is_pointed_out():
    report = faulty_report("admits-barrier-limit", EXAMPLES / "reduce.cl")
    ((id, result),) = failures_of(report).items()
    assert (id, result["severity"]) == ("file.reduce.limits", "note")
    assert result["summary"] == "the group limit is below the device's 4096: 64 for sum_groups"


def test_a_program_binary_runs_and_a_false_one_is_refused(tmp_path):
    env = environment(OCL_ICD_VENDORS=icd("oclgrind"))
    command = [sys.executable, "-c", COMPILER]
    binary = subprocess.check_output(command, input=STORE.encode(), env=env)
    (tmp_path / "store.bin").write_bytes(binary)
    files = {
        "named.program_test": "[config]\nprogram_binary_file: store.bin\n"
        f"[test]\nkernel_name: k\n{SEVEN}",
        "false.program_test": "[config]\nexpect_build_fail: true\n[program binary]\nnonsense",
    }
    report = run_files(write(tmp_path, files), tmp_path / "store.bin", driver="oclgrind")
    ids = ["file.false", "file.named", "file.named.k", "file.store", "file.store.limits"]
    assert outcomes_of(report) == dict.fromkeys(ids, "ok")


def test_repro_says_how_to_reach_a_probe_of_a_file():
    run = clprobe("repro", "file.mine.test")
    assert run.returncode == 2
    assert "clprobe run FILE --only file.mine.test --repro-dir DIR" in run.stderr


def test_a_built_in_test_file_runs_as_a_users_own():
    report = report_of("--icd", icd("pocl"), ROOT / "kernels" / "args" / "narrow.cl")
    assert results_of(report)["file.narrow.widen"]["outcome"] == "ok"


def test_the_probe_that_the_manual_opens_with_passes(tmp_path):
    page = (ROOT / "docs" / "adding-a-probe.md").read_text()
    probe = page.split("```c\n")[1].split("```")[0]
    assert len(probe.splitlines()) <= 20
    (tmp_path / "mirror.cl").write_text(probe)
    report = report_of("--icd", icd("pocl"), tmp_path / "mirror.cl")
    assert results_of(report)["file.mirror.mirror"]["outcome"] == "ok"

"""A sound driver that claims and enforces the limits of a real GPU gets no new blame."""

import fnmatch
import functools

import pytest

from harness import (BUILD, clprobe, compiled, failures_of, faulty, icd, report_of, results_of,
                     slow, steady_failures_of, valid_report)

GPUS = ["m1", "rdna", "xe", "mali", "videocore"]
GREEDY_KERNELS = ["largest_group", "whole_tile", "passed_tile", "all_parameters", "widest_float",
                  "largest_buffer", "sub_buffer"]

# The processor that plays the GPU works meanwhile, and its compiler knows more than it admits.
SHOWS_THROUGH = ["events.idle-wait.kernel", "extensions.unadvertised.*"]
# Intel's runtime is wrong about the largest float with -cl-denorms-are-zero, which these two add.
FLUSHING = ["math.rsqrt"]
TRUE_FINDINGS = {
    "m1": FLUSHING, "videocore": FLUSHING, "xe": [], "mali": [],
    # The real one claims 8 images to write where OpenCL 2.0 asks for 64, and no flags for half.
    "rdna": ["info.images.arguments", "info.half-flags"]}


def report_on(gpu, *arguments, wraps="pocl", **variables):
    driver, env = faulty(gpu, wraps=wraps, **variables)
    return report_of(*arguments, *driver, env=env)


def outcomes_of(report, start):
    return {id[len(start):]: each.get("mistake", each["outcome"])
            for id, each in results_of(report).items() if id.startswith(start)}


def watched(gpu, folder, *arguments, wraps="pocl", **variables):
    driver, env = faulty(gpu, wraps=wraps, **variables)
    clprobe("watch", *driver, "-o", folder / "report.json", "--", compiled("greedy_program.c"),
            *arguments, env=env, check=True)
    report = valid_report((folder / "report.json").read_text())
    assert report["command"]["status"] == 0
    return report


@slow
@pytest.mark.parametrize("gpu", GPUS)
def test_the_battery_blames_nothing_new_and_leaves_out_no_algorithm(gpu, battery):
    report = report_on(gpu, "-o", BUILD / f"small-{gpu}.json", wraps="intel")
    new = steady_failures_of(report).keys() - failures_of(battery("intel")).keys()
    for glob in SHOWS_THROUGH + TRUE_FINDINGS[gpu]:
        new -= set(fnmatch.filter(new, glob))
    assert new == set()
    results = results_of(report)
    assert [id for id, each in results.items() if "prevented_by" in each] == []
    too_wide = {id for id, each in results.items() if "not claim groups" in each.get("reason", "")}
    # Each of these is about one size.
    assert too_wide <= {"workgroup.shape.odd", "barrier.tile.odd", "barrier.fences-in-uneven-loop",
                        "barrier.pointer-on-one-path", "algorithms.bounds.second-kernel"}
    assert "USE WITH CARE" in clprobe("show", BUILD / f"small-{gpu}.json").stdout


@functools.cache
def fuzzed(gpu):
    return report_on(gpu, "fuzz", "--seed", 4, "--count", 48, wraps="intel")


@slow
@pytest.mark.parametrize("gpu", GPUS)
def test_fuzz_runs_kernels_and_blames_nothing_new(gpu):
    assert failures_of(fuzzed(gpu)).keys() <= failures_of(fuzzed("")).keys()
    assert fuzzed(gpu)["devices"][0]["fuzz"]["kernels"] > 20


@slow
@pytest.mark.parametrize("gpu", GPUS)
def test_watch_judges_kernels_that_use_all_the_room(gpu, tmp_path, without_oclgrind):
    for arguments, outcome in [([], "ok"), (["stray"], "out-of-bounds")]:
        report = watched(gpu, tmp_path, *arguments, wraps="intel", **without_oclgrind)
        assert outcomes_of(report, "app.") == dict.fromkeys(GREEDY_KERNELS, outcome)


def test_a_wrong_tree_sum_is_found_in_groups_of_12():
    report = report_on("videocore", "--no-confirm", "--only",
                       "algorithms.reduce.plain,algorithms.reduce.doubling,"
                       "algorithms.reduce.constant-before-size_t-helper")
    assert outcomes_of(report, "algorithms.reduce.") == {
        "plain": "ok", "doubling": "odd", "constant-before-size_t-helper": "ok"}


def test_conversions_may_round_to_nearest_where_arithmetic_does_not():
    report = report_on("videocore", "--only", "math.from-integer", "--skip", "*.modes")
    assert results_of(report)["math.from-integer"]["outcome"] == "ok"


def write_test(folder, arguments, kernel):
    (folder / "k.cl").write_text(
        f"/*!\n[config]\n[test]\nkernel_name: k\nglobal_size: 1\n{arguments}\n!*/\n{kernel}\n")
    return folder / "k.cl"


def test_a_buffer_of_the_largest_size_is_judged_without_bands(tmp_path, without_oclgrind):
    path = write_test(tmp_path, f"arg_in: 0 buffer int[{2 << 20}] repeat 1",
                      "kernel void k(global int* out) { out[0] = 2; }")
    results = results_of(report_on("videocore", "run", path, **without_oclgrind))
    assert [results[id]["outcome"] for id in ("file.k.k", "file.k.k.agrees")] == ["ok", "ok"]
    assert "no room for bands" in results["file.k.k.agrees"]["checks"]["bounds"]


@slow
def test_a_typedef_is_resolved_without_64_bit_integers(tmp_path, without_oclgrind):
    path = write_test(tmp_path, "arg_in: 0 buffer uchar[4] repeat 0",
                      "typedef float real;\nkernel void k(global real* out) { out[0] = 1000; }")
    driver, env = faulty("videocore,misreads", FAULTY_DRIVER_MISREADS="1000|1001",
                         **without_oclgrind)
    report = report_of("run", path, *driver, "--icd", icd("pocl"), "--no-confirm", env=env)
    assert "is 1001" in str(report["devices"][0]["results"])


@slow
def test_a_type_that_cannot_be_resolved_keeps_no_kernel_from_being_judged(tmp_path,
                                                                          without_oclgrind):
    report = watched("m1,misreads", tmp_path, "stray", **without_oclgrind,
                     FAULTY_DRIVER_MISREADS="__builtin_types_compatible_p|unknown")
    assert outcomes_of(report, "app.") == dict.fromkeys(GREEDY_KERNELS, "out-of-bounds")


@slow
def test_reduce_needs_no_64_bit_integers(tmp_path, without_oclgrind):
    path = write_test(tmp_path, "arg_in: 0 buffer int[2] 1 2\narg_out: 0 buffer int[2] 1 9",
                      "kernel void k(global int* out) {\n  int mean = hadd(out[0], out[1]);\n"
                      "  out[1] = 9;\n  out[0] = mean;\n}")
    driver, env = faulty("videocore,redefines-a-built-in", **without_oclgrind,
                         FAULTY_DRIVER_MACRO="hadd(a, b) rhadd(a, b)")
    run = clprobe("reduce", path, *driver, "--against", icd("pocl"), env=env, cwd=tmp_path)
    assert run.returncode == 0, run.stderr
    assert "= 9" not in (tmp_path / "reduced/k.cl").read_text()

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
    assert {each.get("prevented_by") for each in results.values()} <= {None, "risk"}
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


def write_kernels(folder, kernels, items=8, group=8):
    """Each is an expression of `x[i]` that gives `out[i]`."""
    tests = "".join(f"[test]\nkernel_name: {name}\narg_in: 0 buffer int[{items}] repeat 0\n"
                    f"arg_in: 1 buffer float[{items}] from 1\n" for name in kernels)
    (folder / "k.cl").write_text(
        f"/*!\n[config]\nglobal_size: {items}\nlocal_size: {group}\n{tests}!*/\n" + "".join(
            f"kernel void {name}(global int* out, global const float* x) {{\n"
            f"  size_t i = get_global_id(0);\n  out[i] = {value};\n}}\n"
            for name, value in kernels.items()))
    return folder / "k.cl"


@slow
@pytest.mark.parametrize("others", [["pocl"], ["pocl", "oclgrind"]])
def test_a_lack_of_doubles_or_denormals_is_no_fault_and_excuses_none(tmp_path, others,
                                                                     without_oclgrind):
    path = write_kernels(tmp_path, {"tenth": "x[i] * 0.0f + 0.1f == 0.1",
                                    "tiny": "isinf(1.0f / (x[i] * 1e-20f * 1e-19f * 4.0f))",
                                    "misread": "x[i] * 0.1 + 1000"})
    driver, env = faulty("m1,misreads", FAULTY_DRIVER_MISREADS="+ 1000|+ 2000", **without_oclgrind)
    report = report_of("run", path, *driver, *(f"--icd={icd(other)}" for other in others),
                       "--no-confirm", env=env)
    assert {each["id"] for device in report["devices"] for each in device["results"]
            if each["outcome"] == "odd"} == {"file.k.misread.agrees"}


@slow
def test_bands_are_tried_where_no_rewritten_kernel_fits_the_group(tmp_path, without_oclgrind):
    path = write_kernels(tmp_path, {"stray": "x[i + 1] != 0"}, items=512, group=256)
    driver, env = faulty("mali", wraps="intel", **without_oclgrind)
    report = report_of("run", path, *driver, "--icd", icd("pocl"), env=env)
    assert [each["mistake"] for device in report["devices"] for each in device["results"]
            if each["id"] == "file.k.stray.agrees"] == ["out-of-bounds"] * 2


@pytest.mark.parametrize("gpu, arguments, kernel, limit", [
    ("videocore", "".join(f"arg_in: {i} buffer int[1600000] repeat 1\n" for i in range(3)),
     "kernel void k(global int* a, global int* b, global int* c) {}", "GLOBAL_MEM_SIZE"),
    ("m1", "arg_out: 0 buffer int[1] 0",
     "kernel void k(global int* a) { volatile local int t[9000]; *a = t[*a & 1] = 0; }",
     "LOCAL_MEM_SIZE")], ids=["global", "local"])
def test_a_test_beyond_the_claims_is_skipped(tmp_path, without_oclgrind, gpu, arguments, kernel,
                                             limit):
    report = report_on(gpu, "run", write_test(tmp_path, arguments, kernel), **without_oclgrind)
    assert limit in results_of(report)["file.k.k"]["reason"]


def test_what_would_not_fit_is_told_from_a_report(tmp_path):
    report_on("videocore", "--only", "smoke", "-o", tmp_path / "theirs.json")
    arguments = "".join(f"arg_in: {i} buffer long[100000] repeat 1\n" for i in range(33))
    parameters = ", ".join(f"constant long* p{i}" for i in range(33))
    path = write_test(tmp_path, arguments, f"kernel void k({parameters}) {{}}")
    fit = results_of(report_of("show", tmp_path / "theirs.json", "--for", path))["file.k.would-fit"]
    for words in "cles_khr_int64", "26400000 bytes of global memory", "33 constant arguments":
        assert words in fit["summary"]

"""Whose fault a failed build is, under `watch` and `run`, and where a run spends its time."""

import json
import re
import subprocess

import pytest

from harness import (clprobe, compiled, environment, failures_of, faulty, icd, report_of,
                     results_of, slow, valid_report)


def kernel(body, head=""):
    return f"{head}\nkernel void k(global float* out) {{\n  {body}\n}}\n"


SOUND = kernel("out[get_global_id(0)] = 2;")
TYPO = kernel("out[0] = secret_typo;\n  out[1] = second_typo;")
NOT_OF_FLOAT = kernel("out[0] = !out[1];")


@pytest.fixture(scope="session")
def builder():
    return compiled("building_program.c")


@pytest.fixture
def watch(builder, tmp_path, without_oclgrind):
    """A function from the program's words to the report, and the run."""
    def run(*words, driver="pocl", against=None, options=(), env=None, name="report.json"):
        drivers = ["--icd", icd(driver)] if isinstance(driver, str) else driver
        done = clprobe("watch", *drivers, "--against", icd(against) if against else drivers[1],
                       "-o", tmp_path / name, *options, "--", builder, *words,
                       env={**without_oclgrind, **(env or {})})
        assert done.returncode == 0, done.stderr
        return valid_report((tmp_path / name).read_text()), done
    return run


def test_a_typo_leads_the_report_and_is_saved_with_its_options(watch, tmp_path):
    made, run = watch("-D KEY=0xC0FFEE", TYPO, options=["--save", tmp_path / "saved"])
    found = failures_of(made)["app.failed-build"]
    assert (found["blame"], found["mistake"], found["severity"]) == ("program", "source", "hazard")
    assert "input.cl:3:" in found["summary"] and "probably" in found["summary"]
    table = " ".join(run.stderr.split())
    assert "1 MISTAKE IN THE PROGRAM" in table and "second_typo" in table
    assert "variables" not in table
    assert not re.search(r"C0FFEE|out\[0\]", json.dumps(made) + table)
    saved = tmp_path / "saved" / "failed-build.cl"
    assert "KEY=0xC0FFEE" in saved.read_text()
    again = failures_of(report_of("run", saved, "--icd", icd("pocl")))["file.failed-build"]
    assert again["mistake"] == "source" and "secret_typo" in again["summary"]


def test_code_of_a_later_version_is_no_fault_of_the_driver(watch, tmp_path):
    made, _ = watch("", NOT_OF_FLOAT, driver="clover", against="pocl")
    (tmp_path / "k.cl").write_text(NOT_OF_FLOAT)
    of_file = report_of("run", tmp_path / "k.cl", "--icd", icd("clover"))
    for found in failures_of(made)["app.failed-build"], failures_of(of_file)["file.k"]:
        assert (found["blame"], found["mistake"]) == ("program", "source")
        assert re.search("unary.*OpenCL C 1.1.*builds it as 1.2", found["summary"])


CAUSES = {
    "typo": ("", TYPO, "program", "The source is wrong: Oclgrind"),
    "version": ("-cl-std=CL1.1", NOT_OF_FLOAT, "program", "Build with -cl-std=CL1.2"),
    "feature": ("-cl-std=CL3.0", kernel("out[0] = intel_sub_group_shuffle(out[1], 0);"), "program",
                "needs cl_intel_subgroups"),
    "option": ("-cl-nv-maxrregcount=32", SOUND, "program", "no part of OpenCL"),
    "werror": ("-Werror", kernel("out[0] == 1;"), "program", "Build without -Werror"),
    "undefined": ("", kernel("out[0] = helper();", "float helper(void);"), "program", "helper"),
    "own-error": ("", "#ifndef __NV_CL_C_VERSION\n#error only there\n#endif\n" + SOUND, "program",
                  "only there"),
    "header": ("", '#include "none.h"\n' + SOUND, "program", "Name its folder with -I"),
}


def test_each_cause_in_a_file_is_named(tmp_path):
    for name, (options, source, _, _) in CAUSES.items():
        (tmp_path / f"{name}.cl").write_text(
            f"/*!\n[config]\nclc_version_max: 12\nbuild_options: -DX {options}\n!*/\n{source}")
    failures = failures_of(report_of("run", tmp_path, "--icd", icd("pocl")))
    for name, (_, _, blame, words) in CAUSES.items():
        found = failures[f"file.{name}"]
        assert found["blame"] == blame and words in found["summary"] + found["advice"], found


@pytest.mark.parametrize("against, blame", [("oclgrind", "driver"), (None, "unknown")])
def test_a_driver_that_lacks_a_built_in_function_is_blamed_only_by_another(watch, against, blame):
    driver, env = faulty("misreads", FAULTY_DRIVER_MISREADS="hypot(out[1], 2.0f)|hypot(out[1])")
    made, _ = watch("", kernel("out[0] = hypot(out[1], 2.0f);"), driver=driver, against=against,
                    env=env)
    assert failures_of(made)["app.failed-build"]["blame"] == blame


@slow
@pytest.mark.parametrize("source", [
    kernel("out[0] = f(out[1]);", "int f(int n) { return n < 2 ? 1 : f(n - 1) * f(n - 2); }"),
    kernel("int n = out; out[0] = n;")])
def test_a_strict_driver_is_not_blamed_beside_a_lenient_one(watch, source):
    made, _ = watch("", source, driver="intel", against="oclgrind")
    assert failures_of(made)["app.failed-build"]["blame"] != "driver"


def test_an_overload_that_needs_a_feature_is_no_fault_of_the_driver(watch):
    made, _ = watch("", kernel("atom_add((global long*)out, 1L);"), driver="rusticl",
                    against="pocl")
    found = failures_of(made)["app.failed-build"]
    assert found["blame"] == "program" and "cl_khr_int64_base_atomics" in found["summary"]


def test_a_compiler_that_ignores_line_marks_still_names_the_right_line(watch):
    found = failures_of(watch("", TYPO, driver="oclgrind")[0])["app.failed-build"]
    assert re.findall(r"input.cl:(\d+)", found["log"]) == ["3", "4"]


def test_a_crash_of_the_compiler_explains_the_end_of_the_program(watch):
    made, _ = watch("", "#pragma clang __debug parser_crash\n" + SOUND)
    found = failures_of(made)
    assert (found["app.failed-build"]["outcome"], found["app.failed-build"]["blame"]) == (
        "crashed", "driver")
    assert found["app.end-of-program"]["blame"] == "driver"


def test_a_build_that_the_program_survives_is_a_note(watch):
    made, _ = watch("maybe", "", TYPO, "", SOUND, "rebuild", "-cl-mad-enable", "launch", 1,
                    options=["--fail-on", "hazard"])
    assert results_of(made)["app.k"]["profile"]["options"] == []
    assert failures_of(made)["app.failed-build"]["severity"] == "note"


@pytest.mark.parametrize("driver", ["pocl", pytest.param("intel", marks=slow),
                                    pytest.param("pocl-7.1", marks=slow)])
def test_kernels_are_timed_and_the_program_cannot_tell(watch, builder, driver):
    busy = kernel("int i = get_global_id(0); out[i] = i; while (out[i] < 2000) out[i] += 1;")
    alone = subprocess.run([builder, "", busy, "peek"], capture_output=True, text=True,
                           env=environment(OCL_ICD_VENDORS=icd(driver)), check=True).stdout
    made, run = watch("", busy, "peek", driver=driver)
    assert run.stdout == alone and alone.count("-7") == 3
    own = int(re.search(r"(\d+) ns", run.stderr)[1]) // 1000
    profile = made["command"]["profile"]["kernels"]
    assert "estimated" not in profile
    assert profile["count"] == 4 and profile["microseconds"] >= own > 0
    assert results_of(made)["app.k"]["profile"]["microseconds"] == profile["microseconds"]


def test_a_program_that_is_built_again_and_again_gets_a_note(watch):
    made, run = watch("", SOUND, "again", 11, "launch", 200, env={"POCL_KERNEL_CACHE": 0})
    note = failures_of(made)["app.time-spent"]
    assert note["severity"] == "note" and "built 12 times" in note["summary"]
    assert re.search(r"12 builds .* 200 launches", " ".join(run.stderr.split()))


def test_a_comparison_shows_only_what_touches_the_program(watch, tmp_path):
    source = kernel("#if defined cl_khr_fp64\nout[get_global_id(0)] = (double)2;\n#endif")
    watch("", source, "launch", 1, name="a.json")
    watch("", "// A comment.\n" + source, "launch", 1, driver="rusticl", name="b.json")
    watch("-DN=2", SOUND, "launch", 2, name="c.json")

    def differing(other, *options):
        run = clprobe("compare", "a.json", other, "--format", "json", *options, cwd=tmp_path)
        return set(re.findall(r'"name": "((?:app\.|CL_)[^"]*)"', run.stdout)) - {"app.environment"}

    assert differing("c.json") == {"app.k sources", "app.k options", "app.k launches"}
    assert differing("b.json") == {"CL_DEVICE_EXTENSIONS"}
    small = json.loads((tmp_path / "a.json").read_text())
    small["devices"][0]["info"].update(CL_DEVICE_MAX_WORK_GROUP_SIZE=32, CL_DEVICE_LOCAL_MEM_SIZE=1)
    (tmp_path / "small.json").write_text(json.dumps(small))
    assert differing("small.json") == {"CL_DEVICE_MAX_WORK_GROUP_SIZE"}
    assert "CL_DEVICE_VENDOR" in differing("b.json", "--all")

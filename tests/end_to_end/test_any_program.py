"""`clprobe watch` on SPIR-V, links, shared memory, command buffers and late launches."""

import shutil
import subprocess
from pathlib import Path

import pytest

from harness import (ROOT, clprobe, compiled, environment, failures_of, faulty, icd, report_of,
                     results_of, slow, valid_report)

ROUNDS_UP = {"FAULTY_DRIVER_MACRO": "hadd(a, b) rhadd(a, b)"}
ON_DEBIAN = "link svm commands-with-a-copy late"
WITH_HADD = {"linked", "pointed", "gather", "advance"}
WITHOUT_HADD = {"beside", "reverse"}
NOT_JUDGED = {"follow": "argument 1 holds pointers", "after_copy": "an earlier command"}
BOTH_WAYS = [("intel", "pocl-7.1"), ("pocl-7.1", "intel")]


@pytest.fixture
def watch(tmp_path, without_oclgrind):
    """A function from the program's tasks to its results by name, and the finished run."""
    def run(tasks, *options, driver="pocl", against="pocl", fault=None, env=None):
        drivers, staged = (faulty(fault, driver, **ROUNDS_UP) if fault else
                           (["--icd", icd(driver)], {}))
        saved = tmp_path / "report.json"
        done = clprobe("watch", *drivers, "--against", icd(against), "-o", saved, *options, "--",
                       compiled("varied_program.c"), *tasks.split(),
                       env={**(without_oclgrind if env is None else env), **staged})
        results = results_of(valid_report(saved.read_text()))
        return {id[4:]: each for id, each in results.items() if id[:4] == "app."}, done
    return run


def named(results, outcome):
    return {name for name, each in results.items() if each["outcome"] == outcome}


def printed_alone(tasks, driver):
    return subprocess.run([compiled("varied_program.c"), *tasks.split()], capture_output=True,
                          text=True, check=True,
                          env=environment(OCL_ICD_VENDORS=icd(driver))).stdout


def test_a_staged_fault_is_named_in_each_kind_of_launch(watch):
    results, _ = watch(ON_DEBIAN, "--launch", "reverse:5-6", fault="redefines-a-built-in")
    assert (named(results, "odd"), named(results, "ok")) == (WITH_HADD, WITHOUT_HADD)
    assert {(results[name]["blame"], results[name]["severity"]) for name in WITH_HADD} == {
        ("unknown", "hazard")}
    assert results["advance"]["summary"].startswith("launch 1365: argument 0 (out) [0] is 1")
    assert results["advance"]["launches"]["made"] == 5000
    assert results["reverse"]["launches"]["judged"] == len([1, 5, 6, 10])
    assert results["linked"]["summary"].startswith("launch 1: argument 0 (out) [0] is 3, but 2")
    assert results["beside"]["checks"]["order"] == "passed"
    assert "shared memory" in results["pointed"]["checks"]["unwritten arguments"]
    assert "unwritten arguments" not in results["beside"]["checks"]
    for name, words in NOT_JUDGED.items():
        assert words in results[name]["reason"]


@slow
def test_nothing_is_blamed_without_the_fault_and_the_saved_tests_pass(watch, tmp_path):
    tasks, judged = ON_DEBIAN + " views", WITH_HADD | WITHOUT_HADD | {"parts", "pixels"}
    results, done = watch(tasks, "--save", tmp_path / "saved", against="intel", env={})
    assert named(results, "ok") == judged and named(results, "odd") == set()
    assert done.stdout == printed_alone(tasks, "pocl")
    again = report_of("run", tmp_path / "saved", "--icd", icd("pocl"))
    assert failures_of(again) == {}
    assert {results_of(again)[f"file.{name}.{name}"]["outcome"] for name in judged} == {"ok"}


@slow
@pytest.mark.parametrize("driver, against", BOTH_WAYS)
def test_spirv_and_unified_memory_are_judged_on_both_drivers(watch, tmp_path, driver, against):
    module = tmp_path / "watched.spv"
    subprocess.run(["spirv-as", "--target-env", "spv1.0", ROOT / "tests/data/watched.spvasm", "-o",
                    module], check=True)
    tasks = f"spirv {module} usm unified commands"
    results, done = watch(tasks, "--save", tmp_path / "saved", driver=driver, against=against)
    assert named(results, "ok") == set(results) == {"noise", "shift", "scale", "unified",
                                                    "reverse", "gather"}
    assert done.stdout == printed_alone(tasks, driver) == "0 11\n3\n0 1\n"
    assert "specialization_constant: 7 uint 11" in (
        tmp_path / "saved" / "scale.program_test").read_text()
    again = report_of("run", *tmp_path.glob("saved/*.program_test"), "--icd", icd(against))
    assert failures_of(again) == {} and results_of(again)["file.scale.scale"]["outcome"] == "ok"
    results, _ = watch(tasks, driver=driver, against=against,
                       fault="misreads-spirv,redefines-a-built-in")
    assert named(results, "odd") == {"shift", "unified", "gather"}
    assert "argument 0 (out) [0] is 1234568, but 1234567" in results["shift"]["summary"]


@slow
def test_a_store_past_an_allocation_is_the_programs_mistake(watch):
    results, _ = watch("usm spill", driver="intel", against="intel")
    assert (results["spill"]["blame"], results["spill"]["mistake"]) == ("program", "out-of-bounds")


@slow
def test_a_free_that_is_refused_frees_nothing(watch):
    results, _ = watch("usm apart", driver="intel", against="intel")
    assert results["apart"]["outcome"] == "ok" and "freed-memory" not in results


@slow
def test_each_pointer_into_one_allocation_has_its_own_type(watch):
    results, _ = watch("pool", driver="intel", against="pocl-7.1")
    assert results["mixed"]["outcome"] == "ok"
    assert results["pooled"]["mistake"] == "race"
    assert "argument 1 (n) [0] is 10000000" in results["pooled"]["summary"]


@slow
@pytest.mark.parametrize("driver", ["intel", "pocl-7.1"])
def test_mistakes_with_overlapping_freed_and_unwritten_memory(watch, driver, tmp_path):
    results, _ = watch("unset misuse", "--save", tmp_path / "saved", driver=driver, against=driver)
    # Some drivers crash on the freed pointer.
    assert results.pop("end-of-program", {}).get("cause", "app.freed-memory") == "app.freed-memory"
    assert {name: each.get("mistake") for name, each in results.items()} == {
        "unset": "uninitialised", "past": "out-of-bounds", "freed-memory": "call", "twins": None,
        "stale": None, "swapped": None, "apart": None}
    assert named(results, "ok") >= {"swapped", "apart"}
    assert "argument 1" in results["freed-memory"]["summary"]
    assert "CL_MEM_USE_HOST_PTR" in results["twins"]["reason"]
    assert "offset 1024 reach 1024" in (tmp_path / "saved" / "past.cl").read_text()


SYCL = """#include <sycl/sycl.hpp>
int main(int count, char**) {
  sycl::queue queue;
  float* shared = sycl::malloc_shared<float>(256, queue);
  float* own = sycl::malloc_device<float>(256, queue);
  std::fill_n(shared, 256, 1.5f);
  queue.parallel_for<class sine>(256, [=](auto i) { own[i] = sycl::sin(shared[i]); }).wait();
  queue.parallel_for<class back>(256, [=](auto i) { shared[i + count - 1] = own[i]; }).wait();
}
"""


@slow
@pytest.mark.skipif(not shutil.which("icpx"), reason="Intel's SYCL compiler is not on the PATH")
def test_a_sycl_program_is_judged(tmp_path):
    libraries = Path(shutil.which("icpx")).parents[1] / "lib"
    (tmp_path / "app.cpp").write_text(SYCL)
    subprocess.run(["icpx", "-fsycl", "app.cpp", "-o", "app", f"-L{libraries}",
                    f"-Wl,-rpath,{libraries}"], cwd=tmp_path, check=True)

    def verdicts(*words):
        done = clprobe("watch", "--icd", icd("intel"), "--against", icd("pocl-7.1"), "--format",
                       "json", "--", tmp_path / "app", *words)
        return {id[-4:]: each.get("mistake", each["outcome"])
                for id, each in results_of(valid_report(done.stderr)).items() if id[:4] == "app."}
    assert verdicts() == {"sine": "ok", "back": "ok"}
    assert verdicts("one too far") == {"sine": "ok", "back": "out-of-bounds"}


@slow
def test_a_crash_says_which_launch_to_choose(watch):
    results, _ = watch("crash")
    assert results["stray"]["outcome"] == "ok"
    assert "--launch stray:30." in results["end-of-program"]["advice"]
    results, done = watch("crash", "--launch", "stray:30", "--launch", "stray:40-50")
    assert results["stray"]["summary"].startswith("launch 30: ")
    assert results["end-of-program"]["cause"] == "app.stray"
    assert "stray:40-50 has chosen nothing: its last launch was number 30" in done.stderr


@pytest.mark.parametrize("choice", ["step", ":1", "step:0", "step:2-1", "step:1x", "step:1-99999"])
def test_a_bad_choice_is_named(choice):
    run = clprobe("watch", "--launch", choice, "--", "true")
    assert run.returncode == 2 and "--launch" in run.stderr


@slow
def test_one_among_many_kernels_keeps_its_line(watch):
    results, _ = watch("many")
    assert named(results, "ok") == {"k0"} and results["k199"]["mistake"] == "out-of-bounds"
    assert "line 599" in results["k199"]["summary"]


@slow
def test_a_damaged_cache_is_found_once_a_replay_fails(watch, tmp_path, without_oclgrind):
    env = {"POCL_CACHE_DIR": tmp_path / "cache", **without_oclgrind}
    subprocess.run([compiled("varied_program.c"), "views"],
                   env=environment(OCL_ICD_VENDORS=icd("pocl"), **env), check=True)
    programs_own = set(tmp_path.glob("cache/**/*.so"))
    watch("views", env=env)
    for file in set(tmp_path.glob("cache/**/*.so")) - programs_own:
        file.write_bytes(b"")
    results, done = watch("views", env=env)
    assert named(results, "ok") == set(results) and "setup.cache" in done.stderr

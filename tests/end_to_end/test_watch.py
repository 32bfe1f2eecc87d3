"""A program under `clprobe watch`, on real drivers and with staged faults."""

import subprocess

import pytest

from harness import (ROOT, clprobe, compiled, environment, failures_of, faulty, findings_of, icd,
                     report_of, results_of, slow, valid_report)

KERNELS = ROOT / "tests" / "data" / "watched.cl"


@pytest.fixture(scope="session")
def program():
    return compiled("watched_program.c")


@pytest.fixture
def watch(program, tmp_path):
    """A function from the program's task to the report, and what the program has printed."""
    def run(task, *options, driver="pocl", against="oclgrind", env=None, status=0, shell=()):
        drivers = ["--icd", icd(driver)] if isinstance(driver, str) else driver
        other = icd(against) if isinstance(against, str) else against
        saved = tmp_path / "report.json"
        done = clprobe("watch", *drivers, "--against", other, "-o", saved, *options, "--",
                       *shell, program, KERNELS, *task.split(), env=env)
        assert done.returncode == status, done.stderr
        return valid_report(saved.read_text()), done.stdout
    return run


def outcomes(report):
    return {id[4:]: each["outcome"] for id, each in results_of(report).items() if id[:4] == "app."}


def test_only_the_miscompiled_kernel_is_named_and_its_saved_test_fails(watch, tmp_path):
    made, _ = watch("chain twice tree_sum next", "--save", tmp_path / "saved", shell=["env"])
    assert made["command"]["name"] == "program"
    assert outcomes(made) == {"twice": "ok", "tree_sum": "odd", "next": "ok"}
    wrong = failures_of(made)["app.tree_sum"]
    assert (wrong["blame"], wrong["severity"], wrong["expected"]) == ("driver", "hazard", "56")
    assert "signed overflow" in wrong["summary"]
    assert wrong["summary"].startswith("launch 1: argument 0 (out) [0] is ")
    assert wrong["advice_tested"] and "-cl-opt-disable" in wrong["advice"]
    assert "algorithms.reduce.doubling" in wrong["related"]
    assert made["command"]["status"] == 0
    assert wrong["launches"] == {"made": 1, "judged": 1, "sizes": ["64 in groups of 8"]}
    again = report_of("run", tmp_path / "saved", "--icd", icd("pocl"), "--no-confirm")
    assert list(failures_of(again)) == ["file.tree_sum.tree_sum"]


def test_the_other_driver_can_be_the_odd_one_out(watch):
    made, _ = watch("chain tree_sum", "--fail-on", "hazard", driver="oclgrind", against="pocl")
    note = failures_of(made)["app.tree_sum"]
    assert note["severity"] == "note" and "odd one out is probably PoCL 3.1" in note["summary"]


@pytest.mark.parametrize("driver, against", [
    ("pocl", "oclgrind"), pytest.param("intel", "pocl-7.1", marks=slow),
    pytest.param("rusticl", "pocl", marks=slow), pytest.param("pocl-7.1", "rusticl", marks=slow)])
def test_rounding_and_the_order_of_atomics_blame_no_one(watch, driver, against):
    made, _ = watch("chain compact twice to_real curve residue noise", driver=driver,
                    against=against)
    assert failures_of(made) == {}
    assert {outcomes(made)[name] for name in ("to_real", "curve", "compact")} == {"ok"}


def test_a_staged_fault_in_floating_point_is_named_and_fails_a_baseline(watch, tmp_path):
    sound = tmp_path / "sound.json"
    watch("chain to_real", "-o", sound)
    driver, env = faulty("misreads", FAULTY_DRIVER_MISREADS="1.7f|1.8f")
    made, _ = watch("chain to_real curve", "--baseline", sound, driver=driver, against="pocl",
                    env=env, status=1)
    assert outcomes(made) == {"to_real": "ok", "curve": "odd"}
    assert failures_of(made)["app.curve"]["severity"] == "hazard"


def test_the_programs_own_mistakes_are_told_with_their_lines(watch):
    made, _ = watch("chain racy overread")
    lines = KERNELS.read_text().splitlines()
    for name, mistake, code in [("racy", "race", "tile[7 - ME]"),
                                ("overread", "out-of-bounds", "in[ID + 1]")]:
        (line,) = [i + 1 for i, text in enumerate(lines) if code in text]
        found = failures_of(made)[f"app.{name}"]
        assert (found["blame"], found["mistake"]) == ("program", mistake)
        assert f"line {line}" in found["summary"]
    assert made["devices"][0]["verdict"] == "unknown"


def test_memory_that_the_host_changes_points_to_a_missing_wait(watch, without_oclgrind):
    made, _ = watch("meddle", against="pocl", env=without_oclgrind)
    assert "missing wait" in failures_of(made)["app.listen"]["advice"]


def test_memory_of_each_kind_is_recorded_and_saved(watch, program, tmp_path):
    made, printed = watch("memory", "--save", tmp_path / "saved")
    assert printed == "3 10 3\n"
    recorded = ["hidden", "aliased", "mixed", "sampled", "shared", "threaded"]
    assert outcomes(made) == dict.fromkeys(recorded, "ok")
    again = results_of(report_of("run", tmp_path / "saved", "--icd", icd("pocl")))
    assert {again[f"file.{name}.{name}"]["outcome"] for name in recorded} == {"ok"}
    assert not [id for id in again if id.endswith(".agrees")]


@pytest.mark.parametrize("driver", ["pocl", pytest.param("intel", marks=slow),
                                    pytest.param("pocl-7.1", marks=slow)])
def test_recording_adds_no_wait_and_keeps_the_kernels_event(watch, driver):
    made, printed = watch("events", driver=driver, shell=["sh", "-c", '"$@"; exit 7', "sh"])
    assert (printed, outcomes(made)) == ("a launch\n0 2 126\n", {"twice": "ok"})
    assert made["command"]["status"] == 7


def test_a_warm_cache_is_judged_as_far_as_a_binary_allows(watch, tmp_path):
    cold, warm = (watch(f"cached {tmp_path / 'cache'} twice")[0] for _ in range(2))
    assert outcomes(cold) == outcomes(warm) == {"twice": "ok"}
    checks = results_of(warm)["app.twice"]["checks"]
    assert checks["bounds"] == "passed" and "as a binary" in checks["order"]


def test_the_limits_leave_the_programs_results_alone(watch, program):
    alone = subprocess.run([program, KERNELS, "repeat", "500"], capture_output=True, text=True,
                           env=environment(OCL_ICD_VENDORS=icd("pocl")), check=True).stdout
    made, printed = watch("repeat 500")
    assert (printed, outcomes(made)) == (alone, {"add": "ok"})
    made, printed = watch("repeat 500", "--max-size", 0)
    assert printed == alone and results_of(made)["app.add"]["reason"].endswith("--max-size 1")


def test_a_failed_call_is_listed(watch):
    made, _ = watch("refused")
    assert failures_of(made)["app.failed-calls"]["summary"] == (
        "clEnqueueNDRangeKernel of twice returned CL_INVALID_KERNEL_ARGS: argument 0 was never set")


def test_a_crash_names_the_call_and_the_kernel(watch):
    made, _ = watch("chain twice stray next")
    assert made["command"]["status"] == 139
    assert outcomes(made)["twice"] == "ok" and outcomes(made)["stray"] == "crashed"
    assert failures_of(made)["app.stray"]["mistake"] == "out-of-bounds"
    assert failures_of(made)["app.end-of-program"]["call"].startswith("clEnqueue")


def test_an_exit_beside_a_waiting_thread_is_no_crash(watch, without_oclgrind):
    made, _ = watch("give-up", against="pocl", env=without_oclgrind)
    assert made["command"]["status"] == 3 and failures_of(made) == {}


def test_a_hang_names_the_call_and_the_kernel(watch, without_oclgrind):
    # The output ends only when the shell's child has been ended too.
    made, _ = watch("chain endless", "--seconds", 6, "--timeout", 4, against="pocl",
                    env=without_oclgrind, shell=["/bin/sh", "-c", '"$@"; exit 7', "sh"])
    assert outcomes(made) == {"endless": "timeout", "end-of-program": "timeout"}
    assert "in clEnqueueReadBuffer" in failures_of(made)["app.end-of-program"]["summary"]


def test_a_launch_that_hung_is_not_replayed_on_a_gpu(watch, without_oclgrind):
    driver, env = faulty("gpu", **without_oclgrind)
    made, _ = watch("chain endless", "--seconds", 6, "--timeout", 4, driver=driver, against="pocl",
                    env=env)
    assert "only with --deep" in results_of(made)["app.endless"]["reason"]


def test_the_command_keeps_its_streams_and_its_words(tmp_path):
    run = clprobe("watch", "--icd", icd("pocl"), "--format", "json", "--",
                  "sh", "-c", 'cat; echo "$@"', "sh", "[a,b]", "--", "", "--help", input="in\n")
    assert run.stdout == "in\n[a,b] --  --help\n"
    unseen = findings_of(valid_report(run.stderr))["setup.watch"]
    assert "no OpenCL call" in unseen["summary"] and unseen["blame"] == "setup"


@pytest.mark.parametrize("arguments, words", [("", "give a command"),
                                              ("-- no-such-program", "cannot start no-such"),
                                              ("--against no.icd -- true", "no.icd")])
def test_bad_usage_is_named(arguments, words):
    run = clprobe("watch", "--icd", icd("pocl"), *arguments.split())
    assert run.returncode == 2 and words in run.stderr


def test_a_test_without_expected_values_is_compared_across_devices(tmp_path):
    test = "[test]\nkernel_name: {}\nglobal_size: 8\nlocal_size: 8\n" + "".join(
        f"arg_in: {i} buffer int[8] from 0\n" for i in (0, 1))
    path = tmp_path / "app.cl"
    path.write_text("/*!\n[config]\nbuild_options: -D SHIFT=1\n" + test.format("twice") +
                    test.format("tree_sum") + "!*/\n" + KERNELS.read_text())
    made = report_of("run", path, "--icd", icd("pocl"), "--icd", icd("oclgrind"))
    failing = {device["platform"]: [each["id"] for each in device["oddities"]]
               for device in made["devices"]}
    assert failing == {"Oclgrind": [], "Portable Computing Language": ["file.app.tree_sum.agrees"]}


def test_the_table_opens_with_the_answer_and_says_what_was_left_out(program, without_oclgrind):
    run = clprobe("watch", "--icd", icd("pocl"), "--against", icd("pocl"), "--all", "--", program,
                  KERNELS, "chain", "twice", "racy", env=without_oclgrind)
    table = " ".join(run.stderr.split())
    assert table.startswith("program on ") and "1 MISTAKE IN THE PROGRAM. It exited with 0" in table
    assert "RACE app.racy" in table and "2 of 2 kernels, 2 of 2 launches" in table
    assert "Kernel twice: ok; launch 1: no experiment changes its result; 64 in groups" in table
    assert "Not checked Oclgrind (it is not installed)" in table


def test_one_drivers_output_is_judged_on_another_machine(watch, tmp_path, without_oclgrind):
    driver, env = faulty("misreads", FAULTY_DRIVER_MISREADS="2 * in|3 * in", **without_oclgrind)
    made, _ = watch("chain twice next", "--save", tmp_path / "saved", driver=driver,
                    against=driver[1], env=env)
    assert failures_of(made) == {}
    failures = failures_of(report_of("run", tmp_path / "saved", "--icd", icd("pocl")))
    assert {id: each["blame"] for id, each in failures.items()} == {
        "file.twice.twice.recorded": "driver"}


def test_a_saved_float_test_fails_beside_one_huge_value(watch, tmp_path):
    driver, env = faulty("misreads", FAULTY_DRIVER_MISREADS="0.25f|0.75f")
    (tmp_path / "saved").mkdir()
    (tmp_path / "saved" / "spike.cl").write_text("// the user's own\n")
    watch("chain spike", "--save", tmp_path / "saved", driver=driver, against="rusticl", env=env)
    assert (tmp_path / "saved" / "spike.cl").read_text() == "// the user's own\n"
    test = tmp_path / "saved" / "spike-2.cl"
    assert failures_of(report_of("run", test, *driver, "--no-confirm", env=env)) != {}
    assert failures_of(report_of("run", test, "--icd", icd("pocl"))) == {}

"""Generated kernels on real drivers, and with staged faults."""

import hashlib
import json
import signal
import subprocess

import pytest

from harness import (CLPROBE, clprobe, environment, failures_of, faulty, icd, report_of, results_of,
                     slow, valid_report, wait_until)
from made_reports import device, report, result, save
from test_kernels_are_clean import complaints_in

ROUNDING_UP = "hadd(a, b) rhadd(a, b)"


def kernel_lines(test_file):
    return test_file.split("!*/\n")[1].splitlines()


def staged(fault, *arguments, macro=ROUNDING_UP, status=0):
    driver, env = faulty(fault, wraps="oclgrind", FAULTY_DRIVER_MACRO=macro)
    return report_of(*arguments, *driver, status=status, env=env)


def test_a_seed_gives_the_same_files_everywhere(tmp_path):
    assert clprobe("fuzz", "--seed", 1, "--count", 50, "--emit", tmp_path).returncode == 0
    files = [(tmp_path / f"1-{index}.cl").read_bytes() for index in range(50)]
    # It changes with the generator or the writer, never with the compiler or the system.
    assert hashlib.sha256(b"".join(files)).hexdigest()[:16] == "3c0fac7cab7f047d"


def test_generated_kernels_build_and_have_no_race(tmp_path):
    clprobe("fuzz", "--seed", 2, "--count", 60, "--emit", tmp_path)
    made = report_of("run", tmp_path, "--icd", icd("oclgrind"), "--keep-logs", "--no-confirm",
                     env={"OCLGRIND_DATA_RACES": 1})
    assert complaints_in(made) == {}
    assert [id for id in failures_of(made) if id.count(".") == 1] == []
    assert sum(each["outcome"] == "ok" for each in results_of(made).values()) > 200


def test_a_staged_fault_is_reduced_named_saved_and_fails_a_baseline(tmp_path):
    sound, folder = tmp_path / "sound.json", tmp_path / "faults"
    made = staged("", "fuzz", "--seed", 1, "--count", 1, "-o", sound)
    assert made["devices"][0]["fuzz"]["kernels"] == 1
    made = staged("redefines-a-built-in", "fuzz", "--seed", 3, "--count", 24, "--save", folder,
                  "--baseline", sound, status=1)
    assert made["devices"][0]["fuzz"]["seed"] == 3
    saved = folder / "fuzz.wrong-hadd.cl"
    assert saved.read_text() == failures_of(made)["fuzz.wrong-hadd"]["test_file"]
    assert len(kernel_lines(saved.read_text())) <= 15
    assert failures_of(staged("redefines-a-built-in", "run", saved))
    assert not failures_of(report_of("run", saved, "--icd", icd("pocl")))


def test_a_seed_and_a_count_give_the_same_faults_with_any_number_of_workers():
    def found(jobs):
        made = staged("redefines-a-built-in", "fuzz", "--seed", 3, "--count", 40, "-j", jobs)
        return made["devices"][0]["fuzz"]["kernels"], {
            id: failure["test_file"] for id, failure in failures_of(made).items()}
    alone = found(1)
    assert "fuzz.wrong-hadd" in alone[1]
    assert found(3) == alone


@pytest.mark.parametrize("limit", ["--count=0", "--seconds=0.001"])
def test_no_gate_passes_a_run_without_a_kernel(limit, tmp_path):
    sound, empty, accepted = tmp_path / "sound.json", tmp_path / "empty.json", tmp_path / "a.txt"
    staged("", "fuzz", "--seed", 1, "--count", 1, "-o", sound)
    staged("", "fuzz", limit, "-o", empty)
    accepted.write_text("fuzz.wrong-hadd\n")
    fuzz = "fuzz", limit, "--icd", icd("oclgrind")
    for arguments, status in [((*fuzz, "--fail-on", "hazard"), 1),
                              ((*fuzz, "--write-accept", accepted), 2),
                              (("show", empty, "--accept", accepted), 1),
                              (("show", empty, "--baseline", sound), 1),
                              (("compare", empty, "--baseline", sound), 1),
                              (("show", sound, "--baseline", empty), 2)]:
        run = clprobe(*arguments)
        assert run.returncode == status and "no generated kernel" in run.stderr, arguments
    assert accepted.read_text() == "fuzz.wrong-hadd\n"


def test_after_a_killed_search_the_next_run_says_so(tmp_path):
    hangers = tmp_path / "hangers"
    driver, env = faulty("victim-hangs-once", wraps="oclgrind", FAULTY_DRIVER_VICTIM="k0",
                         FAULTY_DRIVER_HANGERS=hangers, FAULTY_DRIVER_COUNTER=tmp_path / "count",
                         TMPDIR=tmp_path)
    arguments = "fuzz", *driver, "--seed=1", "--count=1", "-o", tmp_path / "r.json"
    with subprocess.Popen([CLPROBE, *arguments], env=environment(**env)) as run:
        wait_until(hangers.exists)
        run.kill()
    words = clprobe(*arguments, env=env).stderr
    assert "It was running fuzz.search on Oclgrind" in words and "--skip" not in words


def test_a_device_that_runs_nothing_is_not_fuzzed():
    made = staged("launches-nothing", "fuzz", status=3)
    assert [oddity["id"] for oddity in made["devices"][0]["oddities"]] == ["smoke.launch"]


def test_an_interrupt_keeps_what_was_found(tmp_path):
    counter = tmp_path / "counter"
    driver, env = faulty("crashes-on-hadd", wraps="oclgrind", FAULTY_DRIVER_COUNTER=counter)
    with subprocess.Popen([CLPROBE, "fuzz", *driver, "--seed", "3", "--jobs", "1", "--format=json"],
                          env=environment(**env), stdout=subprocess.PIPE, text=True) as run:
        # The first few are in one batch, which is halved until its kernels stand alone.
        wait_until(lambda: counter.exists() and counter.stat().st_size >= 6)
        run.send_signal(signal.SIGINT)
        made = valid_report(run.stdout.read())
    assert (run.returncode, made["complete"]) == (130, False)
    assert any("hadd(" in each["test_file"] for each in failures_of(made).values())


def test_the_reports_of_several_seeds_are_folded(tmp_path):
    shared, own = result("fuzz.wrong-a", "violation"), result("fuzz.wrong-b", "violation")
    save(tmp_path, a=report(device(shared)), b=report(device(shared)),
         c=report(device(shared, own)))
    (grid,) = json.loads(clprobe("compare", tmp_path, "--format", "json").stdout)["grids"]
    assert [each["name"] for each in grid["differences"]] == ["fuzz.wrong-a", "fuzz.wrong-b"]


@pytest.mark.parametrize("arguments, words", [("--emit folder", "needs --count"),
                                              ("--emit d --count 1 -o r.json", "runs nothing"),
                                              ("--emit d --count 1 --save e", "runs nothing"),
                                              ("--emit d --count 1 --fail-on hazard", "no gate"),
                                              ("--emit d --count 1 --require fp64", "no gate"),
                                              ("--seed -1", "not a whole number"),
                                              ("--count 1e3", "not a whole number"),
                                              ("--seconds 0", "not a number from")])
def test_bad_usage_is_named(arguments, words):
    run = clprobe("fuzz", *arguments.split())
    assert run.returncode == 2 and words in run.stderr


@slow
def test_a_real_fault_is_found_and_reduced():
    made = report_of("fuzz", "--icd", icd("pocl"), "--seed", 1, "--count", 300)
    assert min(len(kernel_lines(each["test_file"])) for each in failures_of(made).values()) <= 25

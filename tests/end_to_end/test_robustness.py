"""Whatever a driver does, there is a report, and nothing is left behind."""

import os
import re
import resource
import signal
import subprocess
from pathlib import Path

import pytest

from harness import (CLPROBE, FAILED, clprobe, environment, failures_of, faulty, faulty_report,
                     icd, report_of, results_of, unsanitized, valid_report, wait_until)

OUTCOMES = {"crash": "crashed", "exit": "crashed", "hang": "timeout"}


def is_running(process_id):
    try:
        return Path(f"/proc/{process_id}/stat").read_text().rsplit(") ", 1)[1][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


@pytest.fixture(scope="module", autouse=True)
def warm_cache():
    """So that a short time-out is enough for everything that does not hang."""
    report_of("--icd", icd("pocl"), "--only", "smoke,barrier.basic")


@pytest.mark.parametrize("mishap", OUTCOMES)
@pytest.mark.parametrize("step", ["load", "discovery"])
def test_mishap_before_any_probe_names_the_step(mishap, step):
    timeout = 2 if mishap == "hang" else 20
    report = faulty_report(f"{mishap}-at-{step}", "--timeout", timeout, status=3)
    (failure,) = [check for check in report["setup"] if check["outcome"] == OUTCOMES[mishap]]
    assert failure["step"] == step
    assert report["devices"] == []


@pytest.mark.parametrize("mishap", OUTCOMES)
@pytest.mark.parametrize("step, call", [("build", "clBuildProgram"),
                                        ("launch", "clEnqueueNDRangeKernel")])
def test_mishap_in_a_probe_is_one_oddity_that_names_the_call(mishap, step, call):
    timeout = 3 if mishap == "hang" else 20
    report = faulty_report(f"{mishap}-at-{step}", "--timeout", timeout, "--skip", "info", status=3)
    (failure,) = failures_of(report).values()
    assert (failure["id"], failure["outcome"]) == (f"smoke.{step}", OUTCOMES[mishap])
    assert (failure["step"], failure["call"], failure["repeatability"]) == (step, call, "always")
    assert call in report["devices"][0]["oddities"][0]["summary"]
    assert results_of(report)["smoke.read-back"]["reason"] == f"smoke.{step} failed"


@pytest.mark.parametrize("mishap, step", [("crash", "exit"), ("hang", "exit"),
                                          ("crash", "release"), ("exit", "release")])
def test_mishap_on_the_way_out_costs_only_the_exit_probe(mishap, step):
    timeout = 3 if mishap == "hang" else 20
    report = faulty_report(f"{mishap}-at-{step}", "--only", "smoke", "--timeout", timeout)
    (failure,) = failures_of(report).values()
    assert (failure["id"], failure["step"]) == ("smoke.clean-exit", step)
    assert failure["outcome"] == OUTCOMES[mishap]


def test_a_broken_driver_does_not_cost_another_its_report():
    driver, env = faulty("crash-at-load")
    report = report_of(*driver, "--icd", icd("pocl"), "--only", "smoke", env=env)
    assert not failures_of(report)
    assert any(check["outcome"] in FAILED for check in report["setup"])


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_device_that_stays_dead_after_a_hang_is_abandoned(tmp_path, jobs):
    report = faulty_report("wedges", "--only", "barrier,events.order", "--timeout", 8, "-j", jobs,
                           FAULTY_DRIVER_HANGERS=tmp_path / "hangers")
    (failure,) = failures_of(report).values()
    assert failure["outcome"] == "timeout"
    reasons = {result.get("reason") for result in results_of(report).values()}
    assert f"the device stopped working after {failure['id']} timed out" in reasons


def test_a_driver_that_is_only_slow_is_not_blamed(tmp_path):
    id, saved = "integer.abs", tmp_path / "report.txt"
    report = faulty_report("slow-launches", "--only", id, "--timeout", 6, "-o", saved)
    assert failures_of(report) == {}
    assert results_of(report)[id]["outcome"] == "blocked"
    assert "raise --timeout" in " ".join(saved.read_text().split())


@unsanitized  # whose checks need descriptors of their own
def test_a_failure_stands_if_no_worker_can_start_to_confirm_it(tmp_path):
    hangers = tmp_path / "hangers"
    driver, env = faulty("hang-at-launch", FAULTY_DRIVER_HANGERS=hangers, TMPDIR=tmp_path)
    options = "--only", "smoke.launch", "--timeout", "3", "--jobs", "1", "--format", "json"
    with subprocess.Popen([CLPROBE, *driver, *options], env=environment(**env),
                          stdout=subprocess.PIPE, encoding="utf-8") as run:
        wait_until(hangers.exists)
        # Enough to read a file, but not for the two ends of a channel.
        resource.prlimit(run.pid, resource.RLIMIT_NOFILE, (4, 4))
        report = valid_report(run.communicate()[0])
    failure = failures_of(report)["smoke.launch"]
    assert (failure["severity"], failure["runs"]) == ("violation", 1)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_worker_outlives_clprobe(tmp_path, ending):
    hangers, temporary, saved = tmp_path / "hangers", tmp_path / "tmp", tmp_path / "report.json"
    temporary.mkdir()
    driver, env = faulty("hang-at-launch", FAULTY_DRIVER_HANGERS=hangers, TMPDIR=temporary)
    # A failure in info is followed by a health check, which could hang before smoke.build ends.
    with subprocess.Popen([CLPROBE, *driver, "--skip", "info", "-o", saved], env=environment(**env),
                          stdout=subprocess.PIPE, encoding="utf-8") as run:
        wait_until(lambda: hangers.exists() and hangers.read_text().endswith("\n"))
        run.send_signal(ending)
        table = run.communicate()[0]
    wait_until(lambda: not any(map(is_running, hangers.read_text().split())))
    if ending == signal.SIGKILL:
        return
    report = valid_report(saved.read_text())
    assert (run.returncode, report["complete"]) == (130, False)
    assert results_of(report)["smoke.build"]["outcome"] == "ok"
    assert "incomplete" in table
    assert os.listdir(temporary) == []


def test_a_run_with_crashes_leaves_no_file(tmp_path):
    driver, env = faulty("crash-at-launch", TMPDIR=tmp_path)
    assert clprobe(*driver, env=env, cwd=tmp_path).returncode == 3
    assert os.listdir(tmp_path) == []


def test_a_broken_temporary_folder_is_no_obstacle():
    report = report_of("--icd", icd("pocl"), "--only", "smoke", env={"TMPDIR": "/no/such/folder"})
    assert not failures_of(report)


@pytest.mark.parametrize("command", [["run"], ["list"], ["info"], ["run", "--format", "json"],
                                     ["run", "--format", "markdown"], ["repro", "smoke.build"]])
def test_hostile_text_stays_text(command):
    driver, env = faulty("hostile-text,builds-nothing")
    run = clprobe(*command, *driver, env=env)
    assert "evil" in run.stdout
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f]", run.stdout + run.stderr)


def test_a_huge_log_is_cut_short():
    report = faulty_report("huge-log,builds-nothing", "--only", "smoke", status=3)
    assert 100 < len(failures_of(report)["smoke.build"]["log"]) < 2000


def test_a_failed_write_keeps_the_old_file_and_still_prints_the_report(tmp_path):
    saved = tmp_path / "report.json"
    saved.write_text("precious")
    run = clprobe("list", "--icd", icd("pocl"), "-o", saved,
                  preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300)))
    assert run.returncode == 2
    assert f"cannot write {saved}" in run.stderr
    assert "[1]" in run.stdout
    assert (os.listdir(tmp_path), saved.read_text()) == (["report.json"], "precious")

"""What the machine does to a driver is not held against the driver."""

import fcntl
import os
import re
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest

from harness import (CLPROBE, clprobe, environment, failures_of, faulty, faulty_report,
                     findings_of, icd, report_of, results_of, unsanitized, valid_report,
                     wait_until)

LIMITS = {"-v": resource.RLIMIT_AS, "-d": resource.RLIMIT_DATA, "-f": resource.RLIMIT_FSIZE,
          "-n": resource.RLIMIT_NOFILE, "-s": resource.RLIMIT_STACK, "-t": resource.RLIMIT_CPU}


def under(flag, amount):
    """What to run before clprobe starts, for 'ulimit FLAG AMOUNT'."""
    amount *= 1 if flag in ("-n", "-t") else 1024
    return lambda: resource.setrlimit(LIMITS[flag], (amount, amount))


def outcomes_of(report):
    return {result["outcome"] for result in results_of(report).values()}


@unsanitized
@pytest.mark.parametrize("flag, amount, only", [
    ("-v", 270000, "smoke"), ("-v", 450000, "smoke"), ("-d", 30000, "smoke"),
    ("-f", 1000, "smoke"), ("-n", 12, "smoke"), ("-s", 64, "smoke"),
    ("-s", 256, "limits.private"),
])
def test_a_tight_limit_is_named_and_no_oddity(tmp_path, flag, amount, only):
    run = clprobe("--icd", icd("pocl"), "--only", only, "--fail-on", "violation", "-j", 1,
                  "--format", "json", env={"POCL_CACHE_DIR": tmp_path},
                  preexec_fn=under(flag, amount))
    report = valid_report(run.stdout)
    assert [device["oddities"] for device in report["devices"]] in ([], [[]])
    (finding,) = findings_of(report).values()
    assert (finding["id"], finding["subject"]) == ("setup.limits", f"ulimit {flag}")
    assert f"limited to {amount}" in finding["summary"]
    # Whether the driver gets by depends on the machine.
    has_struck = not report["devices"] or "blocked" in outcomes_of(report)
    assert (finding["severity"] == "hazard") == has_struck == (run.returncode != 0)
    assert "Reinstall" not in run.stdout


@unsanitized
def test_doctor_names_the_limit(tmp_path):
    report = report_of("doctor", "--icd", icd("pocl"), status=1, env={"POCL_CACHE_DIR": tmp_path},
                       preexec_fn=under("-v", 270000))
    assert list(findings_of(report)) == ["setup.limits"]


@unsanitized
@pytest.mark.parametrize("flag, amount", [("-v", 64 << 20), ("-n", 256), ("-t", 600)])
def test_an_ample_limit_excuses_no_crash(flag, amount):
    driver, env = faulty("crash-at-launch")
    report = report_of(*driver, "--only", "smoke", status=3, env=env,
                       preexec_fn=under(flag, amount))
    assert (list(failures_of(report)), findings_of(report)) == (["smoke.launch"], {})


def test_time_in_which_all_was_stopped_does_not_count(tmp_path):
    calls = tmp_path / "calls"
    driver, env = faulty("slow-discovery", FAULTY_DRIVER_COUNTER=calls)
    options = "--only", "smoke.context", "--timeout", "3", "--format", "json"
    with subprocess.Popen([CLPROBE, *driver, *options], env=environment(**env),
                          stdout=subprocess.PIPE, encoding="utf-8") as run:
        wait_until(calls.exists)
        processes = [run.pid]
        for thread in Path(f"/proc/{run.pid}/task").iterdir():
            processes += map(int, (thread / "children").read_text().split())
        for action, pause in [(signal.SIGSTOP, 3.5), (signal.SIGCONT, 0)]:
            for process in processes:
                os.kill(process, action)
            time.sleep(pause)
        report = valid_report(run.communicate()[0])
    assert (findings_of(report), outcomes_of(report)) == ({}, {"ok"})


MANY = "--only", "smoke,memory.map,events.order,errors.create,printf.from-binary"


@pytest.mark.parametrize("fault, timeout", [("one-process", 20), ("one-process-waits", 5)])
def test_a_device_for_one_process_gets_one_worker(tmp_path, battery, fault, timeout):
    usual = results_of(battery("pocl"))
    report = faulty_report(fault, *MANY, "--jobs", 4, "--timeout", timeout,
                           FAULTY_DRIVER_LOCK=tmp_path / "lock")
    for id, result in results_of(report).items():
        assert result["outcome"] == usual[id]["outcome"], id
    (finding,) = findings_of(report).values()
    assert (finding["id"], finding["severity"]) == ("setup.sharing", "note")


@pytest.mark.parametrize("command, status", [("run", 3), ("doctor", 1)])
def test_a_device_that_another_program_holds_is_busy(tmp_path, command, status):
    driver, env = faulty("one-process", FAULTY_DRIVER_LOCK=tmp_path / "lock")
    with open(tmp_path / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        report = report_of(command, *driver, *(MANY if command == "run" else ()), status=status,
                           env=env)
    assert (list(findings_of(report)), failures_of(report)) == (["setup.busy"], {})


def test_a_small_gpu_gets_few_workers(tmp_path):
    # A second worker would meet the lock.
    report = faulty_report("gpu,small-memory,one-process", *MANY,
                           FAULTY_DRIVER_LOCK=tmp_path / "lock")
    assert findings_of(report) == {}
    assert results_of(report)["smoke.clean-exit"]["outcome"] == "ok"


@pytest.mark.parametrize("driver", ["pocl", "pocl-7.1"])
def test_a_damaged_cache_is_found_and_its_cure_works(tmp_path, driver):
    env = {"POCL_CACHE_DIR": tmp_path / "my cache"}
    smoke = "--icd", icd(driver), "--only", "smoke.read-back"
    # A run in which nothing fails does not read the cache.
    report = report_of(*smoke, env=env)
    assert findings_of(report) == {}
    assert "setup.cache" not in [check["id"] for check in report["setup"]]
    for pattern, share in [("*.so", 0), ("*.so", 0.5), ("program.bc", 0)]:
        file = min(tmp_path.glob(f"*/??/**/{pattern}"))
        whole = file.read_bytes()
        file.write_bytes(whole[:int(len(whole) * share)])
        report = report_of("doctor", "--icd", icd(driver), status=1, env=env)
        (finding,) = findings_of(report).values()
        assert finding["id"] == "setup.cache" and file.name in finding["summary"]
        file.write_bytes(whole)
    for file in tmp_path.glob("**/*.so"):
        file.write_bytes(b"")
    report = report_of(*smoke, env=env)
    assert failures_of(report) == {}
    subprocess.run(findings_of(report)["setup.cache"]["advice"].splitlines()[-1], shell=True,
                   check=True)
    report = report_of(*smoke, env=env)
    assert (findings_of(report), failures_of(report)) == ({}, {})


@pytest.mark.parametrize("ending", [signal.SIGQUIT, signal.SIGKILL])
def test_after_a_killed_run_the_next_names_its_probe_and_tidies_up(tmp_path, ending):
    hangers, temporary, saved = tmp_path / "hangers", tmp_path / "tmp", tmp_path / "out" / "r.json"
    temporary.mkdir()
    saved.parent.mkdir()
    driver, env = faulty("victim-hangs-once", FAULTY_DRIVER_VICTIM="mirror", TMPDIR=temporary,
                         FAULTY_DRIVER_HANGERS=hangers, FAULTY_DRIVER_COUNTER=tmp_path / "count")
    arguments = *driver, "--only", "barrier.basic", "-o", saved
    with subprocess.Popen([CLPROBE, *arguments], env=environment(**env), cwd=tmp_path) as run:
        wait_until(hangers.exists)
        report_of("list", *driver, env=env)
        assert os.listdir(temporary) != []
        run.send_signal(ending)
    assert os.listdir(temporary) != []

    again = clprobe(*arguments, env=env)
    assert re.search(r"never ended.* barrier.basic on .*\n--skip barrier.basic\n", again.stderr)
    assert findings_of(valid_report(saved.read_text()))["setup.journal"]["severity"] == "note"
    assert (os.listdir(temporary), os.listdir(saved.parent)) == ([], ["r.json"])


def test_a_file_that_has_the_journals_name_is_left_alone(tmp_path):
    (tmp_path / "r.json.journal").write_text("a.b is mine")
    report = report_of("--icd", icd("pocl"), "--only", "smoke.queue", "-o", tmp_path / "r.json")
    assert (findings_of(report), (tmp_path / "r.json.journal").read_text()) == ({}, "a.b is mine")


@unsanitized
def test_running_out_of_memory_names_the_file_and_the_limit(tmp_path):
    saved = tmp_path / "large.json"
    saved.write_text('{"schema_version": 1, "extra": [' + "{}," * 5_000_000 + "1]}")
    run = clprobe("show", saved, preexec_fn=under("-v", 150000))
    assert run.returncode == 2
    assert re.search("large.json: there is not enough memory: .* 150000 KiB", run.stderr)


@unsanitized
def test_a_large_failing_test_takes_few_copies_of_its_buffer(tmp_path):
    def peak_bytes(count):
        (tmp_path / "large.cl").write_text(
            f"/*!\n[config]\n[test]\nkernel_name: k\narg_out: 0 buffer int[{count}] repeat 1 2 3\n"
            "!*/\nkernel void k(global int* out) {"
            "for (int i = 0; i < 7001; i++) out[i] = 1 + i % 3; }")
        with subprocess.Popen([CLPROBE, "run", tmp_path, "--icd", icd("pocl"), "--no-confirm"],
                              stdout=subprocess.PIPE, encoding="utf-8") as run:
            table = " ".join(run.stdout.read().split())
            assert f"[7001]: expected 3, but nothing was stored ({count - 7001} of" in table
            return os.wait4(run.pid, 0)[2].ru_maxrss * 1024

    small = peak_bytes(8000)
    assert peak_bytes(15_000_000) - small < 4 * 60_000_000

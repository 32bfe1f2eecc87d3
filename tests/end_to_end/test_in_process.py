"""--in-process, for debuggers."""

import signal

from harness import (ROOT, clprobe, failures_of, faulty, faulty_report, icd, report_of, results_of,
                     unsanitized)

PROBES = "--only", "smoke.read-back,args.narrow,printf.value,printf.double,build.include.folder"


def outcomes_of(report):
    return {id: result["outcome"] for id, result in results_of(report).items()}


def test_outcomes_are_those_of_a_worker():
    report = report_of("--icd", icd("pocl"), *PROBES, "--in-process")
    assert outcomes_of(report) == outcomes_of(report_of("--icd", icd("pocl"), *PROBES))
    assert list(failures_of(report)) == ["printf.double"]


def test_a_file_runs_too_and_a_drivers_chatter_stays_out_of_the_report():
    report = faulty_report("prints", ROOT / "examples" / "saxpy.cl", "--in-process")
    assert outcomes_of(report)["file.saxpy.rounding"] == "ok"


@unsanitized
def test_a_crash_is_clprobes_own(tmp_path):
    driver, env = faulty("crash-at-launch", TMPDIR=tmp_path)
    assert clprobe(*driver, *PROBES, "--in-process", env=env).returncode == -signal.SIGSEGV


def test_what_needs_a_process_of_its_own_does_not_pass():
    report = report_of("--icd", icd("pocl"), "--only", "smoke", "--in-process")
    assert outcomes_of(report)["smoke.clean-exit"] == "skipped"


def test_two_drivers_are_refused():
    run = clprobe("--icd", icd("pocl"), "--icd", icd("oclgrind"), *PROBES, "--in-process")
    assert run.returncode == 2 and "only one driver" in run.stderr

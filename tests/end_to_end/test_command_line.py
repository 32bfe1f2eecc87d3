import json
import os
import pty
import subprocess

import pytest

from harness import (CLPROBE, clprobe, environment, faulty, icd, report_of, results_of,
                     valid_report)


@pytest.mark.parametrize("arguments, message", [
    (["--onyl", "smoke"], "Did you mean '--only'?"),
    (["lsit"], "Did you mean 'list'?"),
    (["--format", "json", "doctor"], "the command comes first: clprobe doctor"),
    (["list", "extra"], "does not take 'extra'"),
    (["--only", "atomcs"], "Did you mean 'atomics'?"),
    (["--only", "smoke,nothing*"], "'nothing*' matches no probe"),
    (["--skip", "nothing"], "--skip 'nothing' matches no probe"),
    (["--only", "smoke", "--skip", "smoke"], "leaves no probe"),
    (["--only"], "--only"),
    (["--format", "yaml"], "'yaml' is not one of table, json"),
    (["--fail-on", "note"], "not one of violation, hazard"),
    (["--timeout", "0"], "--timeout '0' is not a number from"),
    (["--timeout", "nan"], "--timeout 'nan' is not a number from"),
    (["--jobs", "1.5"], "is not a whole number"),
    (["--require", "fp64>=much"], "is not of the form"),
    (["--icd", "/no/such.icd"], "/no/such.icd"),
    (["-o", "/no/such/folder/report.json"], "cannot write /no/such/folder/report.json"),
    (["-o", "report.pdf"], "the extension chooses the format"),
    (["explain"], "give exactly one probe id"),
    (["explain", "smoke.lanch"], "Did you mean 'smoke.launch'?"),
    (["explain", "smoke"], "not the full id"),
])
def test_bad_usage_is_explained_before_any_driver_is_loaded(tmp_path, arguments, message):
    hangers = tmp_path / "hangers"
    driver, env = faulty("hang-at-load", FAULTY_DRIVER_HANGERS=hangers)
    run = clprobe(*arguments, env={**env, "OCL_ICD_VENDORS": driver[1]}, cwd=tmp_path)
    assert (run.returncode, run.stdout) == (2, "")
    assert message in run.stderr
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize("selector", ["2", "gpu", "no such name"])
def test_a_device_that_matches_nothing_lists_the_choices(selector):
    run = clprobe("--icd", icd("pocl"), "--device", selector)
    assert (run.returncode, run.stdout) == (2, "")
    assert "[1]" in run.stderr and "Portable Computing Language" in run.stderr


@pytest.mark.parametrize("selector, number", [("2", 2), ("gpu", 2), ("CPU", 1), ("portable", 1),
                                              ("PoCL", 1), ("SIMULATOR", 2)])
def test_a_device_keeps_its_number_when_selected(selector, number):
    report = report_of("list", "--icd", icd("pocl"), "--icd", icd("oclgrind"), "--device", selector)
    assert [device["number"] for device in report["devices"]] == [number]


def test_only_brings_in_prerequisites_and_skip_takes_them_out():
    report = report_of("--icd", icd("oclgrind"), "--only", "smoke.bui*", "--skip", "smoke.queue")
    assert list(results_of(report)) == ["smoke.context", "smoke.buffer", "smoke.build"]


def test_outputs_get_the_format_of_their_extension(tmp_path):
    run = clprobe("--icd", icd("oclgrind"), "--only", "smoke", "--label", "nightly é",
                  "-o", tmp_path / "a b.json", "-o", tmp_path / "r.txt")
    assert (run.returncode, run.stderr) == (0, "")
    assert valid_report((tmp_path / "a b.json").read_text())["label"] == "nightly é"
    assert (tmp_path / "r.txt").read_text() == run.stdout


@pytest.mark.parametrize("gate, status", [([], 0), (["--fail-on", "violation"], 0),
                                          (["--fail-on", "hazard"], 1)])
def test_oddities_fail_a_run_only_through_a_gate(gate, status):
    driver, env = faulty("crash-at-exit")
    assert clprobe(*driver, "--only", "smoke", *gate, env=env).returncode == status


@pytest.mark.parametrize("requirement, status, words", [
    ("default_c_version>=1.1", 0, ""),
    ("default_c_version=0.9", 1, "default_c_version is 1.2"),
    ("fp64", 1, "fp64 was not measured\n"),
    ("default_c_verson", 1, "was not measured, but default_c_version was"),
])
def test_a_requirement_says_what_was_measured(requirement, status, words):
    run = clprobe("--icd", icd("oclgrind"), "--only", "build.std.default", "--require", requirement)
    assert run.returncode == status and words in run.stderr


def test_no_driver_still_gives_a_report(tmp_path):
    report = report_of(status=3, env={"OCL_ICD_VENDORS": tmp_path, "OCL_ICD_FILENAMES": None})
    assert report["devices"] == []


def test_probes_and_explain_agree():
    (listed,) = json.loads(clprobe("probes", "--only", "smoke.launch", "--format", "json").stdout)
    page = " ".join(clprobe("explain", listed["id"]).stdout.split())
    for words in (listed["summary"], listed["spec"], listed["advice"], "kernel void scale"):
        assert words in page


def test_every_command_has_help_with_examples_that_fits_a_terminal():
    general = clprobe("--help").stdout
    for command in "run list info doctor probes explain repro show compare".split():
        assert f"\n  {command} " in general
        own = clprobe(command, "--help").stdout
        assert "Examples:\n  clprobe" in own
        assert max(map(len, own.splitlines())) <= 80


def on_a_terminal(env, driver="oclgrind", only="smoke"):
    ours, theirs = pty.openpty()
    subprocess.run([CLPROBE, "--icd", icd(driver), "--only", only], stdout=theirs,
                   stderr=theirs, env=environment(TERM="xterm", **env), check=True)
    os.close(theirs)
    shown = b""
    try:
        while chunk := os.read(ours, 65536):
            shown += chunk
    except OSError:
        os.close(ours)
    return shown.decode()


def test_colour_and_progress_are_for_terminals():
    coloured = on_a_terminal({"NO_COLOR": None})
    assert "\x1b[1m" in coloured and "\r0/7 smoke.context" in coloured
    assert "\x1b" not in on_a_terminal({"NO_COLOR": "1"})
    piped = clprobe("--icd", icd("oclgrind"), "--only", "smoke")
    assert ("\x1b" in piped.stdout, piped.stderr) == (False, "")


def test_a_terminal_shows_an_everyday_fault_before_the_table():
    shown = on_a_terminal({"NO_COLOR": "1"}, "pocl", "printf.double,printf.sign")
    early = shown.partition("USE WITH CARE")[0]
    assert early.count("\r[1] printf.double: ") == 1 and "[1] printf.sign" not in early
    assert '<0.333333343267441>\\n"\r\n' in early


def test_a_log_gets_the_verdict_and_the_answers_of_a_long_run():
    run = clprobe("--icd", icd("pocl"), "--only", "printf.double,memory,errors,info")
    verdict, fault, answer = run.stderr.splitlines()
    assert verdict.endswith(": USE WITH CARE. A fault can hit everyday code.")
    assert fault.startswith("[1] printf.double: Results are wrong for printf of a double.")
    assert answer == "[1] printf, in everyday use: has 1 everyday fault"


def test_quick_leaves_out_what_is_not_everyday_and_says_so(tmp_path):
    chosen = ["--icd", icd("pocl"), "--only", "printf.double,printf.sign,workgroup.size"]
    (device,) = report_of(*chosen, "--quick", "-o", tmp_path / "quick.json")["devices"]
    ids = {result["id"] for result in device["results"]}
    assert {"smoke.build", "printf.double", "workgroup.size.above-limit"} <= ids
    assert "printf.sign" not in ids
    assert (device["verdict"], device["scope"]) == ("care", "quick")
    assert "A quick run" in clprobe("show", tmp_path / "quick.json").stdout
    nothing = clprobe("--quick", "--only", "errors")
    assert nothing.returncode == 2 and "--quick leaves out all" in nothing.stderr


def test_an_empty_path_is_ignored_with_a_warning():
    run = clprobe("--icd", icd("oclgrind"), "--only", "smoke", "--repro-dir", "")
    assert run.returncode == 0 and "--repro-dir is empty, and so is ignored" in run.stderr

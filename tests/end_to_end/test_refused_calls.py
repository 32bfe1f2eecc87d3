"""What `clprobe watch` says of the calls that a driver refuses."""

import re
import shutil

import pytest

from harness import (ROOT, clprobe, compiled, failures_of, faulty, findings_of, icd, slow,
                     valid_report)

VALID = "refused a valid call"


@pytest.fixture(scope="session")
def program():
    return compiled("refused_program.c")


@pytest.fixture(scope="session")
def watch(program):
    """A function from the program's words to the report, and what the run has printed."""
    # Oclgrind is left off the PATH, since it would only take time.
    for name in "ld", "sh":
        (program.parent / name).symlink_to(shutil.which(name))

    def run(words, *options, driver=None, env=None, around=(), status=0):
        if driver is None:
            driver, env = faulty("obeys-requests")
        saved = program.parent / "report.json"
        done = clprobe("watch", *driver, "-o", saved, *options, "--", *around, program,
                       *words.split(), env={"PATH": program.parent, **(env or {})})
        assert done.returncode == status, done.stderr
        return valid_report(saved.read_text()), done
    return run


def reasons_in(report):
    """The call and the reason of each line of the list."""
    lines = failures_of(report)["app.failed-calls"]["observed"].splitlines()
    form = re.compile(r"(\w+)(?: of \w+)? returned [^:.]+(?:[:.] (.*))?")
    return [form.fullmatch(line).groups("") for line in lines]


def cases_in(run):
    return [line.split("\t") for line in run.stdout.splitlines() if "\t" in line]


def fits(case, reason):
    return case[0] == reason[0] and re.fullmatch(case[1], reason[1])


@pytest.fixture(scope="session")
def staged(watch):
    report, run = watch("staged")
    return cases_in(run), reasons_in(report), report


@pytest.fixture(scope="session")
def mixed(watch):
    """The reasons of calls that mix the devices of two platforms."""
    driver, env = faulty("obeys-requests")
    report, _ = watch("start mix 0", driver=[*driver, "--icd", icd("oclgrind")],
                      env={**env, "OCL_ICD_PLATFORM_SORT": "none"})
    return reasons_in(report)


def test_each_refused_call_gets_its_reason(staged):
    cases, reasons, report = staged
    assert [(case, got) for case, got in zip(cases, reasons) if not fits(case, got)] == []
    assert len(cases) == len(reasons) > 100 and "app.fatal-call" not in failures_of(report)


def test_each_condition_of_the_table_is_broken_once(staged, mixed):
    table = (ROOT / "src" / "recorder" / "conditions.hpp").read_text()
    rows = re.findall(r'^  \{"([a-z-]+)", \w+,\s+"(.*?)"', table, re.M)
    assert len(rows) == table.count('\n  {"') > 70
    said = [words for _, words in staged[1] + mixed]

    def is_said(words):
        pattern = ".*".join(map(re.escape, re.split(r"\{\w+\}", words)))
        return any(re.match(pattern, one) for one in said)
    assert [name for name, words in rows if not is_said(words)] == []


@slow
@pytest.mark.parametrize("driver", ["pocl", "pocl-7.1", "intel", "rusticl"])
def test_what_real_drivers_refuse_gets_the_same_reasons(watch, driver):
    report, run = watch("real", driver=["--icd", icd(driver)])
    reasons = reasons_in(report)
    assert sum(any(fits(case, one) for case in cases_in(run)) for one in reasons) > 35
    assert [one for one in reasons if VALID in one[1]] == []


@pytest.mark.parametrize("story, blame, call, words", [
    ("gpu start uneven read query tidy 1", "program", "clEnqueueNDRangeKernel",
     "the global size 500 is no multiple of the group size 8"),
    ("start refuse even 1", "driver", "clEnqueueNDRangeKernel", VALID),
    ("start huge small read 1", "program", "clCreateBuffer", "1 PiB in one buffer"),
    ("start rebuild 1", "program", "clBuildProgram", "the program still has kernels"),
    ("start wide crash", "program", "clSetKernelArg", "argument 1 takes 4 bytes, and got 8")])
def test_the_call_that_a_program_dies_of_leads_the_report(watch, story, blame, call, words):
    report, run = watch(story, "--fail-on", "violation", status=1)
    failures = failures_of(report)
    fatal = failures["app.fatal-call"]
    assert (fatal["blame"], fatal["call"], fatal["severity"], fatal["impact"]) == (
        blame, call, "hazard", "everyday")
    assert fatal.get("mistake") == ("call" if blame == "program" else None)
    assert words in fatal["summary"] and words in failures["app.failed-calls"]["observed"]
    assert re.search(r"\b(?:app|setup)\.[a-z-]+", run.stderr)[0] == "app.fatal-call"
    assert "setup.watch" not in run.stderr and "UNEXPLAINED" not in run.stderr


@pytest.mark.parametrize("story, around", [
    ("gpu start uneven even query 3", ()),
    ("start huge 0", ("sh", "-c", '"$@"; exit 3', "sh"))])
def test_an_error_that_is_survived_is_not_why_the_program_fails(watch, story, around):
    report, _ = watch(story, around=around)
    assert report["command"]["status"] == 3
    assert {name: one["severity"] for name, one in failures_of(report).items()} == {
        "app.failed-calls": "note"}
    assert ("went on" in failures_of(report)["app.failed-calls"]["advice"]) == ("even" in story)


def test_a_host_pointer_that_the_driver_takes_for_a_buffer_is_not_replayed(watch):
    report, _ = watch("start pointer even tidy 0")
    result = failures_of(report)["app.pad"]
    assert (result["blame"], result["mistake"]) == ("program", "argument")
    assert "argument 0 (out) is no buffer" in result["summary"]


@pytest.mark.parametrize("story", [
    "start release read 1",
    pytest.param("start even even even even even read release refuse even 1", marks=slow)])
def test_a_released_buffer_is_one_finding_whatever_fails_after_it(watch, story):
    report, run = watch(story)
    assert "app.fatal-call" not in failures_of(report)
    assert failures_of(report)["app.failed-calls"]["blame"] != "driver"
    assert [(one["id"], one["probes"]) for one in report["devices"][0]["oddities"]] == [
        ("app.released-handle", ["app.released-handle", "app.failed-calls"])]
    assert "1 MISTAKE IN THE PROGRAM" in run.stderr and "UNEXPLAINED" not in run.stderr


def test_a_device_that_is_not_there_leads_the_report(watch):
    report, run = watch("gpu 1")
    assert failures_of(report)["app.fatal-call"]["blame"] == "setup"
    assert "it asked for a GPU; this platform has one CPU" in " ".join(run.stderr.split())
    assert "variable" not in run.stderr and "setup.watch" not in run.stderr


@slow
def test_a_program_that_goes_on_without_a_device_has_not_died_of_that(watch):
    report, _ = watch("gpu linger 1")
    assert list(failures_of(report)) == ["app.failed-calls"]
    assert "it asked for a GPU" in findings_of(report)["setup.watch"]["summary"]

"""The whole battery on each real driver."""

import json

import pytest

from conftest import TOO_SLOW
from harness import (FAILED, WORKING_DRIVERS, clprobe, faulty_report, icd, report_of,
                     results_of, slow)

FOUNDING_AREAS = "workitem,workgroup,barrier,atomics,printf,build"


def violations_in(report):
    return {id for id, result in results_of(report).items()
            if result["outcome"] in FAILED and result["severity"] == "violation"}


@pytest.mark.parametrize("driver", WORKING_DRIVERS)
def test_every_probe_gets_a_result_and_every_failure_one_oddity(battery, driver):
    report = battery(driver)
    results = results_of(report)
    assert report["complete"]
    skip = ["--skip", TOO_SLOW[driver]] if driver in TOO_SLOW else []
    listed = json.loads(clprobe("probes", *skip, "--format", "json").stdout)
    assert {probe["id"] for probe in listed} <= set(results)
    assert [result for result in results.values() if "clprobe" in result.get("reason", "")] == []
    explained = [id for oddity in report["devices"][0]["oddities"] for id in oddity["probes"]]
    assert sorted(explained) == sorted(id for id in results if results[id]["outcome"] in FAILED)


@slow
@pytest.mark.parametrize("jobs", [1, 12])
def test_outcomes_do_not_depend_on_the_number_of_jobs(battery, jobs):
    usual = results_of(battery("pocl"))
    results = results_of(report_of("--icd", icd("pocl"), "--only", ",".join(usual), "--jobs", jobs,
                                   "--timeout", 120))
    # Whether a race shows does depend on the load.
    steady = [id for id in usual if not id.startswith("threads.")]
    assert {id: results[id]["outcome"] for id in steady} == {
        id: usual[id]["outcome"] for id in steady}


# PoCL compiles anew for each group size, and so takes minutes over a single sweep.
@pytest.mark.parametrize("driver, stride", [("rusticl", 60), pytest.param("intel", 3, marks=slow)])
def test_deep_probes_run_only_when_asked_for_and_agree_with_the_default_ones(battery, driver,
                                                                             stride):
    listed = json.loads(clprobe("probes", "--deep", "--format", "json").stdout)
    sample = [probe for probe in listed if probe["deep"]][::stride]
    usual = results_of(battery(driver))
    assert [probe["id"] for probe in sample if probe["id"] in usual] == []
    # A whole id would select a deep probe without --deep.
    patterns = ",".join(probe["id"][:-1] + "?" for probe in sample)
    report = report_of("--icd", icd(driver), "--deep", "--only", patterns, "--timeout", 120)
    results = [results_of(report)[probe["id"]] for probe in sample]
    assert sum(result["outcome"] == "ok" for result in results) > len(sample) / 2
    assert [result for result in results if "clprobe" in result.get("reason", "")] == []
    sound_areas = {id.split(".")[0] for id in usual} - {
        id.split(".")[0] for id in violations_in(battery(driver))}
    assert [id for id in violations_in(report) if id.split(".")[0] in sound_areas] == []


def test_drivers_that_crash_together_are_all_reported():
    drivers = WORKING_DRIVERS + ["pocl-1.3"]
    report = report_of("--only", "smoke", *(f"--icd={icd(driver)}" for driver in drivers))
    assert len(report["devices"]) == len(drivers)
    assert [device["oddities"] for device in report["devices"][:-1]] == [[]] * len(WORKING_DRIVERS)


def test_a_driver_that_builds_nothing_gets_one_oddity_with_the_log_line():
    """As PoCL 1.3 does, but only on a CPU that is newer than its LLVM."""
    unknown_cpu = {"OCLGRIND_BUILD_OPTIONS": "-triple x86_64-linux-gnu -target-cpu generic"}
    report = report_of("--icd", icd("oclgrind"), "--skip", "info", status=3, env=unknown_cpu)
    (oddity,) = report["devices"][0]["oddities"]
    assert "unknown target CPU 'generic'" in oddity["summary"]


@pytest.mark.parametrize("faults, severity", [("unavailable", "violation"),
                                              ("unavailable,admits-unavailability", "hazard")])
def test_a_device_that_is_switched_off_is_one_oddity(faults, severity):
    report = faulty_report(faults, "--skip", "info", status=3)
    (oddity,) = report["devices"][0]["oddities"]
    assert (oddity["id"], oddity["severity"]) == ("smoke.queue", severity)
    assert "CL_DEVICE_NOT_AVAILABLE" in oddity["summary"]


def test_legal_behaviour_is_no_violation(battery):
    report = faulty_report("small-groups,chatty-log,prints", "--only", FOUNDING_AREAS)
    assert violations_in(report) - violations_in(battery("pocl")) == set()


@pytest.mark.parametrize("driver", ["pocl", pytest.param("rusticl", marks=slow), "pocl-7.1",
                                    "intel"])
def test_without_a_loader_a_driver_fares_as_it_does_through_one(battery, driver):
    """Windows calls drivers that way. PoCL 7.1 has the dispatch of ICD 2.0."""
    chosen = "smoke,errors,info,memory,events.user,binary.new-process,host.signals,printf.double"
    usual = results_of(battery(driver))
    direct = results_of(report_of("--icd", icd(driver), "--loader", "none", "--only", chosen))
    steady = [id for id in direct if usual[id].get("repeatability", "always") == "always"]
    assert {id: direct[id]["outcome"] for id in steady} == {
        id: usual[id]["outcome"] for id in steady}


def test_a_temporary_folder_need_not_be_ascii(tmp_path):
    (tmp_path / "Врем").mkdir()
    report = report_of("--icd", icd("pocl"), "--only", "build.include.folder",
                       env={"TMPDIR": tmp_path / "Врем"})
    assert results_of(report)["build.include.folder"]["outcome"] == "ok"

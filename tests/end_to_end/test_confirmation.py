"""A failure is run again, and its result says how it repeats."""

import pytest

from harness import failures_of, faulty_report

SMOKE = "--only", "smoke.read-back", "--jobs", 1


def repeats_of(failure):
    return failure["repeatability"], failure["failures"], failure["runs"]


@pytest.mark.parametrize("fault, id, runs", [("corrupt-reads", "smoke.buffer", 2),
                                             ("crash-at-launch", "smoke.launch", 2)])
def test_a_failure_that_comes_again_is_always(fault, id, runs):
    report = faulty_report(fault, *SMOKE, status=3)
    assert repeats_of(failures_of(report)[id]) == ("always", runs, runs)


def test_without_confirmation_a_failure_is_run_once():
    report = faulty_report("crash-at-launch", *SMOKE, "--no-confirm", status=3)
    assert repeats_of(failures_of(report)["smoke.launch"]) == ("always", 1, 1)


def test_a_failure_that_does_not_come_again_is_flaky(tmp_path):
    report = faulty_report("loses-second-launch-once", *SMOKE,
                           FAULTY_DRIVER_COUNTER=tmp_path / "launches")
    assert repeats_of(failures_of(report)["smoke.read-back"]) == ("flaky", 1, 5)


def test_a_failure_that_needs_earlier_probes_is_in_sequence():
    report = faulty_report("loses-second-launch-of-a-process", *SMOKE)
    assert repeats_of(failures_of(report)["smoke.read-back"]) == ("in-sequence", 3, 6)


def test_a_wrong_result_is_repeated_and_tried_without_the_optimiser():
    ids = ["barrier.basic", "barrier.loop.counted"]
    report = faulty_report("loses-barriers-until-unoptimised", "--only", ",".join(ids), "--force",
                           "--jobs", 1)
    # The option outlives its build there, and must not hide the second failure.
    for failure in (failures_of(report)[id] for id in ids):
        assert repeats_of(failure) == ("always", 5, 5)
        assert failure["advice"].startswith("Build with -cl-opt-disable")

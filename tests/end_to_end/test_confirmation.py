"""A failure is run again, and its result says how it repeats."""

import pytest

from harness import facts_of, failures_of, faulty_report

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


def test_a_crash_that_comes_once_is_kept_beside_a_failing_neighbour(tmp_path):
    report = faulty_report("loses-culprit,victim-crashes-once", "--only",
                           "barrier.tile.transpose,barrier.tile.matrix-product",
                           FAULTY_DRIVER_CULPRIT="square", FAULTY_DRIVER_VICTIM="transpose",
                           FAULTY_DRIVER_COUNTER=tmp_path / "launches")
    failure = failures_of(report)["barrier.tile.transpose"]
    assert (failure["outcome"], failure["repeatability"]) == ("crashed", "flaky")


@pytest.mark.parametrize("culprits", ["first", "first,third"])
def test_a_failure_that_needs_another_failure_is_in_sequence(tmp_path, culprits):
    names = "first", "second", "third"
    (tmp_path / "k.cl").write_text(
        "/*!\n[config]\n"
        + "".join(f"[test]\nkernel_name: {name}\narg_out: 0 buffer int[1] 1\n" for name in names)
        + "!*/\n" + "".join(f"kernel void {name}(global int* a) {{ *a = 1; }}\n" for name in names))
    report = faulty_report("loses-culprit,loses-victim-after-culprit", tmp_path, "--jobs", 1,
                           FAULTY_DRIVER_CULPRIT=culprits, FAULTY_DRIVER_VICTIM="second")
    assert {id: one["repeatability"] for id, one in failures_of(report).items()} == {
        "file.k.second": "in-sequence",
        **{f"file.k.{one}": "always" for one in culprits.split(",")}}


def test_one_time_out_does_not_make_a_fact_false(tmp_path):
    report = faulty_report("victim-hangs-once", "--only", "subgroups.basic", "--timeout", 10,
                           wraps="pocl-6.0", FAULTY_DRIVER_VICTIM="describe",
                           FAULTY_DRIVER_COUNTER=tmp_path / "launches")
    assert failures_of(report)["subgroups.basic"]["outcome"] == "timeout"
    assert facts_of(report)["subgroups"] is True


def test_a_cure_that_works_only_on_leftovers_is_not_advised():
    report = faulty_report("victim-works-on-leftovers", "--only", "barrier.basic",
                           FAULTY_DRIVER_VICTIM="mirror")
    assert "-cl-opt-disable" not in failures_of(report)["barrier.basic"]["advice"]

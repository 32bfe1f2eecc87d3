"""Work-items, groups, barriers, limits and sub-groups, on real drivers and with staged faults."""

import pytest

from harness import (
    WORKING_DRIVERS,
    clprobe,
    failures_of,
    faulty_report,
    icd,
    results_of,
)


def device_of(report):
    (device,) = report["devices"]
    return device


def staged(fault, only):
    return faulty_report(fault, "--only", only)


@pytest.mark.parametrize("driver", WORKING_DRIVERS)
def test_controls_pass(battery, driver):
    results = results_of(battery(driver))
    for id in (
        "workitem.global-id",
        "workitem.local-size",
        "workitem.dimensions.3d",
        "workgroup.size.1d",
        "barrier.basic",
        "barrier.size.1d",
        "barrier.loop.counted",
        "limits.local.all",
    ):
        assert results[id]["outcome"] == "ok", results[id]


@pytest.mark.parametrize(
    "driver, id, severity, observed",
    [
        ("pocl", "barrier.untaken-return", "violation", "11"),
        ("pocl-7.1", "barrier.pointer-on-one-path", "violation", ""),
        ("pocl", "barrier.last-counter", "violation", "0"),
        ("pocl-7.1", "barrier.read-then-overwritten", "violation", "0"),
        ("rusticl", "barrier.fences-in-uneven-loop", "violation", "0"),
        ("pocl", "workitem.out-of-range.sizes", "violation", "0"),
        ("pocl-6.0", "workitem.out-of-range.sizes", "violation", "0"),
        ("oclgrind", "workitem.out-of-range.sizes", "violation", "0"),
        ("rusticl", "workitem.out-of-range.sizes", "violation", "crashed"),
        ("pocl-7.1", "workitem.loop-index.3d", "violation", "nothing was stored"),
        ("rusticl", "workgroup.trivial-kernel-limit", "hazard", "32"),
        ("oclgrind", "workgroup.query.null-device", "violation", "CL_INVALID_DEVICE"),
        ("pocl-6.0", "barrier.control-flow.switch", "violation", "SIGSEGV"),
        ("pocl-7.1", "barrier.control-flow.else-if", "violation", "SIGABRT"),
        ("intel", "barrier.control-flow.untaken-default", "violation", "SIGSEGV"),
        ("pocl", "limits.local-excess", "hazard", "SIGABRT"),
        ("clover", "limits.local-use-reported", "violation", "0"),
        ("pocl-7.1", "subgroups.enqueued-count", "violation", "1"),
        ("intel", "subgroups.work-group-vote.non-zero", "violation", "0"),
    ],
)
def test_known_faults_are_found(battery, driver, id, severity, observed):
    result = failures_of(battery(driver))[id]
    assert result["severity"] == severity
    assert observed in result["observed"]


def test_a_miscompiled_loop_is_one_oddity_with_its_cure(battery):
    oddities = device_of(battery("pocl-7.1"))["oddities"]
    (oddity,) = [one for one in oddities if one["id"].startswith("workitem.")]
    assert "workitem.loop-index.3d" in oddity["probes"]
    assert "-cl-opt-disable" in oddity["advice"]


@pytest.mark.parametrize("driver", WORKING_DRIVERS)
def test_facts_agree_with_honest_claims(battery, driver):
    device = device_of(battery(driver))
    facts, info = device["facts"], device["info"]
    limit = 32 if driver == "rusticl" else info["CL_DEVICE_MAX_WORK_GROUP_SIZE"]
    assert limit <= facts["max_group_size"] == facts["max_group_size_with_barrier"]
    assert facts["max_group_size"] <= info["CL_DEVICE_MAX_WORK_GROUP_SIZE"]
    for prefix in ("group_sizes", "barrier_group_sizes"):
        assert {1, 3, limit} <= set(facts[f"{prefix}_ok"])
        assert facts[f"{prefix}_failed"] == []
    assert facts["local_memory_bytes"] == info["CL_DEVICE_LOCAL_MEM_SIZE"]
    assert 1 <= facts["simd_width"] <= limit
    assert facts["subgroups"] == (driver in ("pocl-6.0", "pocl-7.1", "intel"))


def test_a_compiler_that_dumps_files_leaves_none_in_the_current_folder(tmp_path):
    only = "barrier.control-flow.group-of-one"
    run = clprobe("--icd", icd("pocl"), "--only", only, "--no-confirm", cwd=tmp_path)
    assert only in run.stdout and "SIGABRT" in run.stdout
    assert list(tmp_path.iterdir()) == []


def test_a_cache_that_is_named_by_a_relative_path_still_works(tmp_path):
    arguments = "--icd", icd("pocl"), "--only", "smoke.read-back", "--fail-on", "hazard"
    assert clprobe(*arguments, env={"POCL_CACHE_DIR": "cache"}, cwd=tmp_path).returncode == 0


def test_a_driver_that_launches_only_groups_of_one():
    report = staged("groups-of-one", "workitem.local-id,workgroup.size,barrier.basic,barrier.tile")
    device = device_of(report)
    (oddity,) = device["oddities"]
    claimed = device["info"]["CL_DEVICE_MAX_WORK_GROUP_SIZE"]
    assert (oddity["id"], oddity["severity"]) == ("workgroup.size.1d", "violation")
    assert f"advertised {claimed}, per kernel {claimed}, really launched 1" in oddity["summary"]
    assert device["facts"]["group_sizes_ok"] == [1]
    results = results_of(report)
    assert results["workitem.local-id"]["outcome"] == results["barrier.basic"]["outcome"] == "ok"
    assert results["barrier.tile.odd"]["outcome"] == "blocked"


def test_a_lower_limit_with_a_barrier():
    report = staged("barrier-limit", "workgroup.size,barrier.basic,barrier.size")
    device = device_of(report)
    (oddity,) = device["oddities"]
    assert oddity["id"] == "barrier.size.1d"
    assert device["facts"]["max_group_size_with_barrier"] == 64 < device["facts"]["max_group_size"]
    failures = failures_of(report)
    for shape, real in {"1d": "64", "2d": "8x8", "3d": "4x4x4", "required": "64"}.items():
        summary = failures[f"barrier.size.{shape}"]["summary"]
        assert f"really launched {real}." in summary
        assert "a barrier limits the work-group size to 64" in summary


def test_a_missing_function_is_one_violation():
    report = staged("no-get-local-size", "workitem.local-size,workitem.local-id,barrier.loop")
    (oddity,) = device_of(report)["oddities"]
    assert oddity["probes"] == ["workitem.local-size"]
    assert "unsupported call to function get_local_size" in oddity["summary"]
    results = results_of(report)
    assert results["workitem.local-id"]["outcome"] == "ok"
    assert results["barrier.loop.break"]["reason"] == "workitem.local-size failed"


@pytest.mark.parametrize(
    "behaviour, limit",
    [("groups-of-one,admits-groups-of-one", 1), ("barrier-limit,admits-barrier-limit", 64),
     ("small-groups", 8)],
)
def test_an_honest_limit_is_no_violation(behaviour, limit):
    report = staged(behaviour, "workgroup.size,workgroup.trivial-kernel-limit,barrier.size")
    assert [id for id, one in failures_of(report).items() if one["severity"] == "violation"] == []
    assert device_of(report)["facts"]["max_group_size_with_barrier"] == limit


def test_a_lower_limit_with_a_barrier_is_a_hazard_even_if_admitted():
    report = staged("barrier-limit,admits-barrier-limit", "barrier.size")
    (oddity,) = device_of(report)["oddities"]
    assert (oddity["id"], oddity["severity"]) == ("barrier.size.1d", "hazard")
    assert "per kernel 64, really launched 64" in oddity["summary"]
    assert "a barrier limits the work-group size to 64" in oddity["summary"]


@pytest.mark.parametrize("more, works", [("", True), (",large-groups-must-be-required", True),
                                         (",crashes-above-limit", False)])
def test_the_largest_group_is_measured_beyond_the_kernels_limit(more, works):
    report = staged("understates-limit" + more, "workgroup.size,barrier.size")
    device = device_of(report)
    largest = device["info"]["CL_DEVICE_MAX_WORK_GROUP_SIZE"] if works else 8
    assert device["facts"]["max_group_size"] == largest
    assert device["facts"]["max_group_size_with_barrier"] == largest
    assert failures_of(report) == {}

"""compare, and --baseline."""

import json
import resource
import xml.etree.ElementTree as ElementTree

import pytest

from harness import clprobe, faulty, unsanitized
from made_reports import VERSION_1, device, report, result, save

SHARED = result("a.shared")
FLAKY = {"repeatability": "flaky", "failures": 1}


def compared(*arguments, status=0):
    run = clprobe("compare", *arguments, "--format", "json")
    assert run.returncode == status, run.stdout + run.stderr
    return json.loads(run.stdout)


def changes(comparison):
    return {one["name"]: one["change"]
            for grid in comparison["grids"] for one in grid["differences"]}


def failed_cases(xml):
    return [case.get("name") for case in ElementTree.fromstring(xml).iterfind("*/*[failure]")]


def probe(*arguments, **fields):
    return device(result("a.b", *arguments, **fields))


@pytest.mark.parametrize("before, after, change", [
    (probe(), probe("violation"), "worse"),
    (probe(), probe("note"), "worse"),
    (probe("skipped"), probe("hazard"), "worse"),
    (probe("hazard"), probe("violation"), "worse"),
    (probe("hazard"), probe("hazard", outcome="crashed"), "worse"),
    (probe(), probe("skipped"), "worse"),
    (probe(), probe("blocked"), "worse"),
    (probe(), probe("violation", **FLAKY), "worse"),
    (probe(), probe("note", outcome="timeout", **FLAKY), "other"),
    (probe("violation"), probe("violation", summary="other words"), None),
    (probe("violation"), probe("hazard"), "other"),
    (probe("violation"), probe(), "better"),
    (probe("violation", **FLAKY), probe(), "other"),
    (device(SHARED, result("a.b", "blocked")), device(SHARED, result("a.b", "violation")), "added"),
    (device(SHARED), device(SHARED, result("a.b", "violation")), "added"),
    (probe(), device(), "removed"),
    (device(facts={"fp64": True}), device(facts={"fp64": False}), "worse"),
    (device(facts={"fp64": True}), device(), "worse"),
    (device(facts={"fp64": False}), device(facts={"fp64": True}), "better"),
    (device(facts={"max_group_size": 256}), device(facts={"max_group_size": 64}), "worse"),
    (device(info={"CL_A": ["x", "y"]}), device(info={"CL_A": ["y", "x"]}), None),
    (device(info={"CL_A": [1, 2]}), device(info={"CL_A": [2, 1]}), "other"),
    (device(facts={"ulp_sin": 1}), device(facts={"ulp_sin": 2}), "other"),
    (device(info={"CL_DEVICE_VENDOR": "x"}), device(info={"CL_DEVICE_VENDOR": "y"}), "other"),
])
def test_only_what_is_worse_fails_a_baseline(before, after, change, tmp_path):
    old, new = save(tmp_path, old=report(before), new=report(after))
    comparison = compared("--baseline", old, new, status=int(change == "worse"))
    assert list(changes(comparison).values()) == ([change] if change else [])
    junit = clprobe("compare", "--baseline", old, new, "--format", "junit").stdout
    assert len(failed_cases(junit)) == (change == "worse")
    assert changes(compared(old, new)) == changes(comparison)


@pytest.mark.parametrize("after, words", [
    (report(device()), "1 lost device"),
    (report(device(), device(platform="Another Thing", name="Chip 9")), "1 lost device"),
    (report(device(), device(), complete=False), "1 incomplete report"),
    (report(device(), device(results=[])), "1 incomplete report"),
    (report(device(), device(), setup=[result("setup.icd", "hazard")]), "1 worse"),
])
def test_a_lost_device_an_incomplete_run_or_a_broken_setup_fails(after, words, tmp_path):
    run = clprobe("compare", "--baseline", *save(tmp_path, a=report(device(), device()), b=after))
    assert run.returncode == 1
    assert f"Baseline failed: {words}" in run.stdout


@pytest.mark.parametrize("still_run, change", [("limits.local.all", "worse"), ("a.b", "other")])
def test_less_local_memory_is_worse_only_if_all_of_it_was_tried(still_run, change, tmp_path):
    before = device(result("limits.local.all"), result("a.b"), facts={"local_memory_bytes": 4096})
    after = device(result(still_run), facts={"local_memory_bytes": 3072})
    paths = save(tmp_path, old=report(before), new=report(after))
    comparison = compared("--baseline", *paths, status=int(change == "worse"))
    assert changes(comparison)["local_memory_bytes"] == change


def test_a_baseline_without_results_is_refused(tmp_path):
    run = clprobe("compare", "--baseline", *save(tmp_path, a=report(), b=report(device())))
    assert run.returncode == 2 and "cannot serve as a baseline" in run.stderr


def test_devices_are_matched_when_renamed_and_reordered(tmp_path):
    known = result("a.b", "violation")
    before = report(device(known, name="pthread-zen3"), device(name="Model 200"), device())
    after = report(device(), device(name="Model 200 (rev 2)", platform="Some New Platform"),
                   device(known, name="cpu-zen3", driver_version="2.0"))
    comparison = compared("--baseline", *save(tmp_path, old=before, new=after))
    assert changes(comparison) == {} and len(comparison["grids"]) == 3


def test_the_table_gives_one_entry_for_a_cause_and_lists_fixes(tmp_path):
    ids = ["a.control", "a.same", "a.blocked"]
    before = device(*map(result, ids), result("b.old", "hazard"))
    after = device(result(ids[0], "violation"), result(ids[1], "violation", cause=ids[0]),
                   result(ids[2], "blocked", reason="a.control failed"), result("b.old"))
    run = clprobe("compare", *save(tmp_path, a=report(before), b=report(after)))
    table = " ".join(run.stdout.split())
    assert "WORSE a.control ok → violation: a.control went wrong Also a.same, a.blocked" in table
    assert "FIXED b.old hazard → ok" in table
    assert table.endswith("Before and after: 1 worse, 1 better.")


def node(number, *results, extensions="cl_a cl_b"):
    info = {"CL_DEVICE_GLOBAL_MEM_SIZE": 10**9 + number, "CL_DEVICE_PCI_BUS_INFO_KHR": number,
            "CL_DEVICE_EXTENSIONS": extensions}
    return report(device(*results, info=info), label=f"node{number}")


def test_like_machines_fold_so_that_the_odd_one_stands_out(tmp_path):
    nodes = {f"n{i}": node(i, result("a.b", milliseconds=i)) for i in range(8)}
    nodes["n0"] = node(0, result("a.b", "violation"), extensions="cl_a")
    nodes["n1"] = node(1, result("a.b"), extensions="cl_b  cl_a ")
    save(tmp_path, **nodes)
    (grid,) = compared(tmp_path)["grids"]
    assert [column["count"] for column in grid["columns"]] == [7, 1]
    assert grid["columns"][1]["reports"] == ["node0"]
    assert [one["name"] for one in grid["differences"]] == ["a.b", "CL_DEVICE_EXTENSIONS"]
    assert "  . V  a.b\n" in clprobe("compare", tmp_path).stdout


def test_a_matrix_says_whose_words_it_quotes(tmp_path):
    rare = report(device(result("a.b", "hazard", summary="first words"), name="rare"))
    common = report(device(result("a.b", "hazard", summary="other words")))
    run = clprobe("compare", *save(tmp_path, a=rare, b=common, c=common, d=report(probe())))
    assert "b +1, a (quoting a): first words" in run.stdout


def test_a_machine_without_a_device_has_a_column(tmp_path):
    paths = save(tmp_path, a=report(device()), b=report(device()), c=report(label="dead"))
    assert "dead  dead: no device" in clprobe("compare", *paths).stdout


@unsanitized
def test_many_reports_need_little_memory():
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (12 * 2**20,) * 2)

    run = clprobe("compare", *[VERSION_1] * 150, preexec_fn=limit_memory)
    assert run.stdout.endswith("150 devices: no differences.\n"), run.stderr


def test_a_run_passes_with_a_known_oddity_and_fails_with_a_new_one(tmp_path):
    def run(faults, *arguments):
        driver, env = faulty(faults)
        return clprobe(*driver, "--only", "smoke", *arguments, env=env)

    sound, broken = tmp_path / "sound.json", tmp_path / "broken.json"
    assert run("", "-o", sound).returncode == 0
    new = run("crash-at-exit", "--baseline", sound, "-o", broken, "--format", "junit")
    assert (new.returncode, failed_cases(new.stdout)) == (1, ["smoke.clean-exit"])
    assert "Baseline failed: 1 worse" in new.stderr
    known = run("crash-at-exit", "--baseline", broken, "--format", "junit")
    assert (known.returncode, failed_cases(known.stdout)) == (0, [])
    assert "allowed by the baseline" in known.stdout


def test_pocl_7_1_fixes_faults_of_6_0_and_fails_its_baseline(battery, tmp_path):
    paths = save(tmp_path, old=battery("pocl-6.0"), new=battery("pocl-7.1"))
    comparison = compared("--baseline", *paths, status=1)
    areas = {(name.split(".")[0], change) for name, change in changes(comparison).items()}
    assert {("workitem", "worse"), ("barrier", "better"), ("printf", "better")} <= areas
    assert comparison["lost_devices"] == []

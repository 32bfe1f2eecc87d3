"""What a release has saved or named keeps working. Each adds its two files to tests/data."""

import html
import json

import pytest

from harness import clprobe, facts_of, failures_of, results_of, valid_report
from made_reports import DATA, device, report, result, save

each_report = pytest.mark.parametrize("path", sorted(DATA.glob("report-*.json")),
                                      ids=lambda path: path.stem)


def loaded(path):
    return json.loads(path.read_text(encoding="utf-8"))


def shown(path, format):
    run = clprobe("show", path, "--format", format)
    assert (run.returncode, run.stderr) == (0, "")
    return run.stdout


@each_report
def test_a_saved_report_is_valid_and_shows_as_itself_with_its_blockers(path):
    expected = loaded(path)
    for one in results_of(expected).values():
        if one["outcome"] == "blocked":
            one.setdefault("blocked_by", one["reason"].removesuffix(" failed"))
    assert valid_report(shown(path, "json")) == expected


def test_reading_changes_only_what_the_first_release_saved_differently(tmp_path):
    def made(claim, denormals, **blocker):
        return report(device(result("a.b", "blocked", reason="smoke.build failed", **blocker),
                             result("a.c", "blocked", reason="a worker's start failed"),
                             facts={"denormals": denormals},
                             info={"CL_DEVICE_SINGLE_FP_CONFIG": [claim]}))

    for claim, denormals in [("CL_FP_FMA", False), ("CL_FP_DENORM", True)]:
        migrated = made(claim, denormals, blocked_by="smoke.build")
        for path in save(tmp_path, old=made(claim, True), new=migrated):
            assert json.loads(shown(path, "json")) == migrated


# The JSON alone cannot show this, as it also keeps the fields that are not understood.
@each_report
def test_the_page_has_all_that_a_saved_report_found(path):
    saved = loaded(path)
    results = results_of(saved).values()
    assert {"ok", "odd", "crashed", "skipped", "blocked"} <= {one["outcome"] for one in results}
    (probed,) = saved["devices"]
    fields = "id reason summary purpose expected observed call advice spec log".split()
    wanted = [one[field] for one in results for field in fields if field in one]
    wanted += [saved["label"], saved["host"]["cpu"], probed["name"], *probed["info"]]
    wanted += [f"{name}={value}" for name, value in probed["facts"].items()
               if type(value) in (int, str) and not name.startswith("ulp_")]
    page = html.unescape(shown(path, "html"))
    assert [words for words in wanted if words not in page] == []


@each_report
@pytest.mark.parametrize("format", ["table", "markdown", "junit"])
def test_every_format_has_every_oddity(path, format):
    (probed,) = loaded(path)["devices"]
    output = shown(path, format)
    assert {one["id"] in output for one in probed["oddities"]} == {True}


@each_report
def test_a_saved_report_serves_as_a_baseline(path, tmp_path):
    assert clprobe("compare", "--baseline", path, path).returncode == 0
    worse = loaded(path)
    results_of(worse)["smoke.launch"].update(failures_of(worse)["printf.double"], id="smoke.launch")
    facts_of(worse)["max_group_size"] -= 1
    run = clprobe("compare", "--baseline", path, *save(tmp_path, worse=worse))
    assert run.returncode == 1 and "Baseline failed: 2 worse" in run.stdout


@pytest.mark.parametrize("path", sorted(DATA.glob("probes-*.txt")), ids=lambda path: path.stem)
def test_no_released_probe_vanishes_or_moves_to_deep(path):
    is_deep = {probe["id"]: probe["deep"]
               for probe in json.loads(clprobe("probes", "--deep", "--format", "json").stdout)}
    was_deep = {line.split()[0]: line.endswith(" deep") for line in path.read_text().splitlines()}
    assert was_deep.keys() - is_deep.keys() == set()
    assert [id for id in was_deep if is_deep[id] and not was_deep[id]] == []

"""Accepted failures, and filters and gates on saved reports."""

import json
from xml.etree import ElementTree

import pytest

from harness import BUILD, clprobe, icd, report_of, results_of
from made_reports import device, report, result, save


@pytest.fixture
def saved(tmp_path):
    (path,) = save(tmp_path, saved=report(
        device(result("math.sin", "violation", impact="rare"), result("math.cos"),
               result("printf.sign", "hazard", impact="pedantic"), result("printf.odd", "note"),
               result("math.tan", "blocked", blocked_by="math.sin"), facts={"fp64": True}),
        device(result("math.sin"), result("printf.sign"), name="Other", type="cpu")))
    return path


def accepting(saved, content):
    path = saved.with_name("accepted.txt")
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return clprobe("show", saved, "--accept", path)


def test_whatever_is_not_listed_fails_but_for_notes(saved):
    run = accepting(saved, "math.sin  # known\n")
    assert run.returncode == 1
    assert "not accepted: printf.sign" in run.stderr and "math.sin" not in run.stderr
    assert accepting(saved, "").returncode == 1
    assert accepting(saved, "# All of them\nmath.s?n\nprintf.*\n").returncode == 0


def test_lines_that_no_longer_fail_are_pointed_out(saved):
    run = accepting(saved, "math.sin\nprintf.sign\nmath.cos\nmath.tan\nmath.typo\n")
    assert run.returncode == 0
    assert "line 3: math.cos no longer fails" in run.stderr
    assert "no result matches math.typo" in run.stderr and "math.tan" not in run.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_the_file_reads_as_editors_save_it(saved, encoding, line_end):
    content = line_end.join(["# Déjà vu", " math.sin\t# why", "", "PRINTF.SIGN "])
    assert accepting(saved, content.encode(encoding)).returncode == 0


@pytest.mark.parametrize("content, words", [
    ("math.sin\nmath.cos, math.tan\n", "line 2"),
    ('{"schema_version": 1}', "neither an id nor a glob"),
    ("#" * (2 << 20), "larger than 1 MiB"),
], ids=["two ids", "a report", "too large"])
def test_a_bad_file_is_refused(saved, content, words):
    run = accepting(saved, content)
    assert run.returncode == 2 and words in run.stderr and "accepted.txt" in run.stderr


def test_writing_keeps_comments_and_drops_only_what_passes(saved, tmp_path):
    path = tmp_path / "accepted.txt"
    path.write_text("# Ours\nmath.sin  # see the tracker\nmath.cos\nimages.*\n")
    assert clprobe("show", saved, "--write-accept", path).returncode == 0
    written = path.read_text()
    assert written.startswith("# Ours\nmath.sin  # see the tracker\nimages.*\nprintf.sign  # ")
    assert clprobe("show", saved, "--accept", path, "--write-accept", path).returncode == 0
    assert path.read_text() == written


def test_an_interrupted_run_is_neither_written_nor_accepted(tmp_path):
    (partial,) = save(tmp_path, partial=report(device(), complete=False))
    assert clprobe("show", partial, "--write-accept", tmp_path / "new.txt").returncode == 2
    assert not (tmp_path / "new.txt").exists()
    assert accepting(partial, "*").returncode == 1


def test_accepted_failures_are_skipped_in_junit(saved, tmp_path):
    (tmp_path / "accepted.txt").write_text("math.sin\n")
    run = clprobe("show", saved, "--accept", tmp_path / "accepted.txt", "--format", "junit")
    assert [case.get("name") for case in ElementTree.fromstring(run.stdout).iter("testcase")
            if case.find("failure") is not None] == ["printf.sign"]


def test_a_new_broken_kernel_fails_the_gate(tmp_path):
    kernels, accepted = tmp_path / "kernels", tmp_path / "accepted.txt"
    kernels.mkdir()
    (kernels / "old.cl").write_text("kernel void old() { broken }")
    choice = ["run", kernels, "--icd", icd("pocl")]
    assert report_of(*choice, "--write-accept", accepted)["devices"][0]["verdict"] == "unknown"
    report_of(*choice, "--accept", accepted)
    (kernels / "new.cl").write_text("kernel void fresh() { broken too }")
    report_of(*choice, "--accept", accepted, status=1)


@pytest.mark.parametrize("arguments, status", [
    ("", 0),
    ("--fail-on violation", 1),
    ("--fail-on violation --impact rare", 1),
    ("--fail-on hazard --impact everyday", 0),
    ("--fail-on violation --only printf", 0),
    ("--fail-on violation --only math.tan", 1),
    ("--fail-on hazard --skip math,printf.sign", 0),
    ("--fail-on hazard --device cpu", 0),
    ("--require fp64", 1),
    ("--require fp64 --device 1", 0),
    ("--only nothing", 2),
    ("--device 3", 2),
])
def test_filters_and_gates_on_a_saved_report(saved, arguments, status):
    assert clprobe("show", saved, *arguments.split()).returncode == status


def test_a_filtered_report_holds_only_what_was_asked_for(saved):
    filtered = report_of("show", saved, "--device", "gpu", "--only", "printf", "--skip", "*.odd")
    assert list(results_of(filtered)) == ["printf.sign"]
    assert [oddity["id"] for oddity in filtered["devices"][0]["oddities"]] == ["printf.sign"]


def test_show_takes_a_baseline_and_compare_takes_filters(tmp_path):
    old, new = save(
        tmp_path, old=report(device(result("math.sin"), result("printf.sign"), facts={"a": 1})),
        new=report(device(result("math.sin"), result("printf.sign", "hazard"), facts={"a": 2})))
    assert clprobe("show", new, "--baseline", old).returncode == 1
    assert clprobe("show", new, "--baseline", old, "--only", "math").returncode == 0
    assert clprobe("compare", "--baseline", old, new, "--skip", "printf").returncode == 0
    compared = json.loads(clprobe("compare", old, new, "--only", "printf", "--format=json").stdout)
    assert [each["name"] for each in compared["grids"][0]["differences"]] == ["printf.sign"]
    assert clprobe("compare", old, new, "--device", "cpu").returncode == 2


@pytest.mark.parametrize("other, label", [({"driver_version": "1.10"}, "FIXED"),
                                          ({"driver_version": "1.2"}, "BETTER"),
                                          ({"platform": "Another"}, "BETTER")])
def test_only_a_later_version_of_one_driver_fixes_a_fault(tmp_path, other, label):
    old = device(result("math.sin", "violation"), driver_version="1.9")
    new = {**device(result("math.sin"), driver_version="1.9"), **other}
    assert label in clprobe("compare", *save(tmp_path, a=report(old), b=report(new))).stdout


def test_a_comparison_of_real_drivers_is_short_and_uses_their_names(battery):
    drivers = ["pocl", "rusticl", "oclgrind"]
    for driver in drivers:
        battery(driver)
    paths = [BUILD / f"battery-{driver}.json" for driver in drivers]
    brief, whole = (clprobe("compare", *paths, *more).stdout for more in ([], ["--all"]))
    assert len(brief.splitlines()) <= 150
    assert "| battery-rusticl\n" in brief
    assert "algorithms.reduce" in brief and "printf.sign" not in brief
    assert whole.index("algorithms.reduce") < whole.index("printf.sign")

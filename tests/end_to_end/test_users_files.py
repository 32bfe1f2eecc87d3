"""No command loses a file of the user's, or a line of one."""

import os
import resource

import pytest

from harness import clprobe, icd, valid_report
from made_reports import device, report, result, save

TEST = """/*!
[config]
[test]
kernel_name: k
arg_out: 0 buffer uchar[4] file data.txt
!*/
#include "header.txt"
kernel void k(global int* out) { *out = 0; }
"""


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("command", [
    "show r.json --accept a.txt -o a.txt",
    "show r.json --write-accept a.txt -o ./a.txt",
    "show r.json --write-accept new.txt -o k/../new.txt",
    "show r.json --only printf -o r.json",
    "show r.json -o soft.json",
    "show hard.json -o r.json",
    "show r.json --for k -o k/header.txt",
    "show r.json --for k --write-accept k/header.txt",
    "compare . -o r.json",
    "compare --baseline r.json hard.json -o soft.json",
    "run ICD --only smoke --baseline r.json -o r.json",
    "run ICD k -o k/data.txt",
    "run ICD k --write-accept k/header.txt",
    "run ICD k -o kernel.txt",
    "fuzz ICD --count 1 --accept a.txt -o a.txt",
    "watch ICD -o r.json -- cat r.json",
    "watch ICD -o r.json -- true --input=r.json",
    "list --icd driver.txt -o driver.txt",
    "repro smoke.build --icd driver.txt -o driver.txt",
])
def test_an_output_may_not_replace_an_input(tmp_path, command):
    (saved,) = save(tmp_path, r=report(device(result("printf.sign"))))
    (tmp_path / "soft.json").symlink_to(saved)
    os.link(saved, tmp_path / "hard.json")
    (tmp_path / "k").mkdir()
    for name, text in [("a.txt", "printf.*\n"), ("k/k.cl", TEST), ("k/header.txt", "#define N\n"),
                       ("k/data.txt", "abcd"), ("driver.txt", icd("pocl").read_text())]:
        (tmp_path / name).write_text(text)
    (tmp_path / "kernel.txt").symlink_to("k/k.cl")
    before = contents(tmp_path)
    run = clprobe(*command.replace("ICD", f"--icd {icd('pocl')}").split(), cwd=tmp_path)
    assert run.returncode == 2 and "would replace" in run.stderr
    assert contents(tmp_path) == before


def test_writing_the_accepted_failures_drops_nothing_that_the_user_wrote(tmp_path):
    ids = ["threads.first-call.context", "math.sin", "math.cos", "math.tan", "math.exp"]
    failing, passing = save(tmp_path, failing=report(device(*(result(id, "hazard") for id in ids))),
                            passing=report(device(*map(result, ids))))
    path = tmp_path / "accepted.txt"
    own = "# Races\nthreads.first-call.*  # seen twice\nmath.s?n\nmath.cos  # only on Mondays\n"
    path.write_text(own)
    assert clprobe("show", failing, "--write-accept", path).returncode == 0
    exp, tan = path.read_text().removeprefix(own).splitlines()
    assert exp.startswith("math.exp  # everyday hazard; checks that ")
    path.write_text(f"{own}{exp}\n{tan}, see the tracker\n")
    assert clprobe("show", passing, "--write-accept", path).returncode == 0
    assert path.read_text() == f"{own}{tan}, see the tracker\n"


def reproduce(folder, *options, **settings):
    return clprobe("--icd", icd("pocl"), "--only", "printf.double", "--no-confirm",
                   "--repro-dir", folder, *options, **settings)


def test_saving_replaces_only_what_clprobe_saved_and_nobody_edited(tmp_path):
    assert reproduce(tmp_path).returncode == 0
    (saved,) = tmp_path.glob("*.c")
    assert reproduce(tmp_path).returncode == 0
    assert list(tmp_path.glob("*.c")) == [saved]
    edited = saved.read_text() + "/* my findings */\n"
    saved.write_text(edited)
    run = reproduce(tmp_path)
    assert run.returncode == 0 and f"{saved.name} is kept" in run.stderr
    assert saved.read_text() == edited
    assert "printf.double" in saved.with_name(f"{saved.stem}-2.c").read_text()


def test_saving_keeps_a_file_and_a_link_of_the_users(tmp_path):
    own = tmp_path / "7-0.cl"
    own.write_text("mine")
    (tmp_path / "7-1.cl").symlink_to("elsewhere.cl")
    assert clprobe("fuzz", "--seed", 7, "--count", 2, "--emit", tmp_path).returncode == 0
    assert own.read_text() == "mine"
    assert sorted(path.name for path in tmp_path.glob("*.cl")) == [
        "7-0-2.cl", "7-0.cl", "7-1-2.cl", "7-1.cl"]


def test_a_file_that_does_not_fit_is_named_and_leaves_nothing_behind(tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))

    run = clprobe("fuzz", "--seed", 7, "--count", 1, "--emit", tmp_path, preexec_fn=limit)
    assert run.returncode == 2 and "7-0 was not saved" in run.stderr
    assert [path.name for path in tmp_path.iterdir()] == [".clprobe-saved"]


def test_a_full_disk_under_the_folder_does_not_lose_the_report(tmp_path):
    (tmp_path / "full").mkdir()
    (tmp_path / "full" / ".clprobe-saved").symlink_to("/dev/full")
    run = reproduce(tmp_path / "full", "-o", tmp_path / "report.json")
    assert run.returncode == 2 and "No space left" in run.stderr
    assert "printf.double" in run.stdout
    assert valid_report((tmp_path / "report.json").read_text())["complete"]

"""`clprobe.exe watch` under Wine, on the host's PoCL."""

import subprocess
from pathlib import Path

import pytest

from harness import failures_of, findings_of, results_of, valid_report
from wine import CL_HEADERS, WINES_LOADER, on_drive, reg

HERE = Path(__file__).parent
PROGRAM = "мой app.exe"


def build(folder, output, *words):
    subprocess.run(["x86_64-w64-mingw32-gcc-posix", "-isystem", CL_HEADERS, "-o", output, *words],
                   cwd=folder, check=True)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """That of the programs, in which they also run."""
    made = tmp_path_factory.mktemp("programs") / "Мои файлы"
    made.mkdir()
    source = HERE / "watched_program.c"
    build(made, PROGRAM, source, WINES_LOADER)
    build(made, "plugin.dll", "-shared", source, WINES_LOADER)
    build(made, "starter.exe", HERE / "starter.c")
    build(made, "OpenCL-own.dll", "-shared", HERE / "simple_loader.c")
    build(made, "own-loader.exe", source, "OpenCL-own.dll")
    build(made, "static-loader.exe", source, HERE / "simple_loader.c")
    # MinGW for x86-64 cannot link such a program, and only its header is read.
    for_x86 = (made / PROGRAM).read_bytes().replace(b"PE\0\0\x64\x86", b"PE\0\0\x4c\x01")
    (made / "32-bit.exe").write_bytes(for_x86)
    return made


@pytest.fixture
def run(on_windows, folder, tmp_path):
    """A function from a command to its status, its output and its errors."""
    def run_command(*words, typed=b"", env=None):
        streams = [tmp_path / name for name in ("stdin", "stdout", "stderr")]
        streams[0].write_bytes(typed)
        with streams[0].open("rb") as stdin, streams[1].open("wb") as stdout, \
                streams[2].open("wb") as stderr:
            ended = subprocess.run(["wine", *map(str, words)], cwd=folder, stdin=stdin,
                                   stdout=stdout, stderr=stderr, timeout=900,
                                   env={**on_windows.environment, **(env or {})})
        return ended.returncode, streams[1].read_bytes(), streams[2].read_text()
    return run_command


@pytest.fixture
def watch(on_windows, run, tmp_path):
    """A function from a command to the report. It keeps the streams of the last run."""
    def watch_command(*command, options=(), **more):
        saved = tmp_path / "report.json"
        status, watch_command.output, watch_command.errors = run(
            on_windows.executable, "watch", "-o", on_drive(saved), *options, "--", *command, **more)
        assert status == 0, watch_command.errors
        return valid_report(saved.read_bytes())
    return watch_command


def on_program(results):
    return {id[4:]: result for id, result in results.items() if id.startswith("app.")}


def blamed_in(report):
    return {id: (one["blame"], one.get("mistake"))
            for id, one in on_program(failures_of(report)).items() if id != "time-spent"}


def missed_in(report):
    return [check["summary"] for id, check in findings_of(report).items()
            if id.startswith(("setup.watch", "setup.program-"))]


def test_the_doubling_tree_sum_is_named_and_its_saved_test_fails(watch, on_windows, folder):
    report = watch(PROGRAM, "twice", "tree_sum", options=["--save", "мои тесты"])
    assert blamed_in(report) == {"tree_sum": ("driver", None)}
    assert "algorithms.reduce.doubling" in failures_of(report)["app.tree_sum"]["related"]
    assert results_of(report)["app.twice"]["outcome"] == "ok"
    assert report["command"]["name"] == PROGRAM
    again = on_windows("run", "мои тесты", "--no-confirm", cwd=folder)
    assert {id.split(".")[1] for id in failures_of(again)} == {"tree_sum"}


def test_a_refused_launch_is_explained(watch):
    found = failures_of(watch(PROGRAM, "uneven"))["app.fatal-call"]
    assert (found["blame"], found["call"]) == ("program", "clEnqueueNDRangeKernel")
    assert "64" in found["summary"] and " 7" in found["summary"]


def test_a_failed_build_is_explained(watch):
    found = failures_of(watch(PROGRAM, "misspelt"))["app.failed-build"]
    assert "nowhere" in found["summary"]


def test_mistakes_of_a_kernel_and_of_the_host_are_named(watch):
    report = watch(PROGRAM, "overread", "refill", "free-early", "lose-events", "release-twice")
    assert blamed_in(report).items() >= {"overread": ("program", "out-of-bounds"),
                                         "pending-write": ("program", "host-race"),
                                         "leaked-events": ("program", "leak"),
                                         "released-handle": ("program", "call")}.items()
    assert "was freed" in failures_of(report)["app.pending-write"]["observed"]


def test_a_correct_program_is_not_blamed_and_learns_what_is_not_checked(watch, on_windows, folder,
                                                                        tmp_path):
    (folder / "headers").mkdir()
    (folder / "headers" / "factor.h").write_text("#define FACTOR 3\n")
    temporary = tmp_path / "Врем 1"
    temporary.mkdir()
    reg(on_windows, "add", r"HKCU\Environment", "/v", "TMP", "/d", on_drive(temporary))
    try:
        report = watch(PROGRAM, "included", "await-read", "keep-events")
    finally:
        reg(on_windows, "delete", r"HKCU\Environment", "/v", "TMP")
    assert (blamed_in(report), missed_in(report)) == ({}, [])
    assert results_of(report)["app.scaled"]["launches"]["judged"] == 1
    assert [one["outcome"] for one in report["setup"] if one["id"] == "setup.watchpoints"] == [
        "skipped"]
    assert list(temporary.iterdir()) == []


def test_the_program_keeps_its_streams_its_arguments_and_its_status(watch, run):
    command = [PROGRAM, "twice", "echo", "line", 'a "b" \\', "", "ж"]
    status, output, _ = run(*command, typed=b"one\ntwo")
    report = watch(*command, typed=b"one\ntwo")
    assert b"one\r\ntwo" in output and watch.output == output
    assert "on stderr" in watch.errors
    assert report["command"]["status"] == status == 131


def test_children_and_libraries_that_come_late_are_watched(watch):
    report = watch("cmd", "/c", "starter.exe plugin.dll overread")
    assert blamed_in(report) == {"overread": ("program", "out-of-bounds")}
    report = watch(PROGRAM, "child")
    assert (results_of(report)["app.twice"]["outcome"], missed_in(report)) == ("ok", [])


def test_a_child_of_winexec_is_watched(watch):
    report = watch(PROGRAM, "old-style-child")
    assert blamed_in(report) == {"overread": ("program", "out-of-bounds")}


def test_a_crash_is_named_and_earlier_launches_are_judged(watch):
    report = watch(PROGRAM, "twice", "crash")
    assert report["command"]["status"] == 0xC0000005
    assert results_of(report)["app.twice"]["outcome"] == "ok"
    assert "crashed (access violation" in failures_of(report)["app.end-of-program"]["summary"]


def test_seconds_ends_the_program_and_its_child(watch, run):
    report = watch(PROGRAM, "sleeping-child", options=["--seconds", 10])
    assert report["command"]["ended_by"] == "seconds"
    assert (results_of(report)["app.twice"]["outcome"], blamed_in(report)) == ("ok", {})
    assert b"app.exe" not in run("wmic", "process", "get", "caption")[1].replace(b"\0", b"")


@pytest.mark.parametrize("is_chosen", [False, True])
def test_behind_an_icd_loader_the_launch_is_judged_on_its_own_driver(watch, drivers, is_chosen):
    driver = drivers["sound"]
    report = watch("own-loader.exe", "twice", options=["--icd", driver] if is_chosen else [],
                   env={} if is_chosen else {"OCL_ICD_FILENAMES": driver})
    assert [one["library"] for one in report["drivers"] if one["platforms"]] == [driver]
    assert (results_of(report)["app.twice"]["outcome"], missed_in(report)) == ("ok", [])


def test_a_loader_inside_the_program_is_named_as_unseen(watch, drivers):
    report = watch("static-loader.exe", "twice", env={"OCL_ICD_FILENAMES": drivers["sound"]})
    assert watch.output.startswith(b"twice: 0 2")
    assert "past its first OpenCL.dll" in findings_of(report)["setup.watch"]["summary"]


@pytest.mark.parametrize("words, cause", [
    (["--", "32-bit.exe"], "none of 32 bits"),
    (["--", "absent.exe"], "cannot start absent.exe"),
    (["--from-source", "--", PROGRAM], "--from-source needs Linux")])
def test_what_cannot_work_is_refused_with_its_cause(on_windows, run, words, cause):
    status, _, errors = run(on_windows.executable, "watch", *words)
    assert status == 2 and cause in errors

"""What `clprobe watch` records of a program, and that the program behaves as it does alone."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from harness import (BUILD, CLPROBE, clprobe, compiled, environment, failures_of, faulty, icd,
                     report_of, results_of, slow, valid_report, wait_until)

WHOLE = [[0, 256]]
MEBIBYTE = 1 << 20
# Runs a command and then ends clprobe, to save the time of judging.
UNJUDGED = ["sh", "-c", '"$@"; kill $PPID', "sh"]


@pytest.fixture(scope="session")
def program():
    return compiled("recorded_program.c")


@pytest.fixture(scope="session")
def builder():
    """A program that launches the kernel `search` of any source."""
    return compiled("secret_program.c")


@pytest.fixture
def record(program, tmp_path):
    """A function from the program's task to the entries that the judge would get."""
    def run(*task, driver="pocl", mebibytes=128, seconds=0, env=None, shell=(), around=()):
        library = driver if isinstance(driver, Path) else icd(driver).read_text().strip()
        words = [*around, BUILD / "show_recording", library, mebibytes, seconds, *shell, program,
                 *task]
        done = subprocess.run(list(map(str, words)), env=environment(**(env or {})), cwd=tmp_path,
                              stdout=subprocess.PIPE, text=True, check=True)
        return json.loads(done.stdout.splitlines()[-1])
    return run


@pytest.fixture
def watch(tmp_path):
    """A function from the words after `watch` to the report, and what the command has printed."""
    def run(*words, driver="pocl", env=None, **options):
        # Oclgrind is left off the PATH, since it would only take time.
        tools = tmp_path / "tools"
        tools.mkdir(exist_ok=True)
        for name in {"ld", "sh", "sleep", "du", "env", "grep"} - set(os.listdir(tools)):
            (tools / name).symlink_to(shutil.which(name))
        saved = tmp_path / "report.json"
        done = clprobe("watch", "--icd", icd(driver), "--against", icd(driver), "-o", saved,
                       *words, env={"PATH": tools, **(env or {})}, **options)
        return valid_report(saved.read_text()), done.stdout
    return run


def unwritten(entry):
    return [argument["unwritten"] for argument in entry["arguments"]]


def is_running(process):
    status = Path(f"/proc/{int(process)}/stat")
    return status.exists() and status.read_text().rpartition(") ")[2][0] != "Z"


def test_arguments_have_their_flags_and_their_bytes(record):
    (entry,) = record("flags")
    assert [(each["access"], each["before"], each.get("after")) for each in entry["arguments"]] == [
        ("read_write", 7, 14), ("read_only", 7, None), ("write_only", 7, 1)]


def test_only_bytes_that_nothing_has_stored_to_are_unwritten(record):
    first, second = record("stores")
    assert unwritten(first) == [WHOLE, [[0, 16], [32, 256]], [[32, 256]], [[0, 192]], [[64, 256]],
                                [[0, 36], [76, 256]], [[0, 68], [140, 256]], [], [[8, 256]], []]
    assert unwritten(second) == [[], [[0, 4000], [4352, 8192]]]


def test_an_unrecorded_launch_and_a_write_that_overtakes_count_as_stores(record):
    *early, late = record("unseen")
    assert [(unwritten(each), each["made"]) for each in early] == [([WHOLE], 5)] * 3
    assert unwritten(late) == [[], [], WHOLE]


@pytest.fixture
def headers(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "outer.h").write_text('#pragma once\n#include "factor.h"\n')


def test_headers_are_as_they_were_at_the_build(record, headers):
    first, second = record("tune", '"outer.h"')
    assert "#define FACTOR 1" in first["source"] and "#define FACTOR 2" in second["source"]


def test_a_changed_header_behind_a_macro_is_not_replayed(record, headers):
    first, second = record("tune", "NAME")
    assert "have changed" in first["gap"] and "gap" not in second


SEARCH = "kernel void search(global int* out) { out[get_global_id(0)] = X; }\n"
ASKING = """#if defined(__has_include) && __has_include( "x.h" )
#include "x.h"
#else
#define X 1
#endif
""" + SEARCH


def test_a_byte_order_mark_and_odd_options_are_judged_and_saved(watch, builder, tmp_path):
    made, _ = watch("--save", tmp_path / "saved", "--", builder, "\ufeff" + SEARCH,
                    "-DX='#'/*c*/+2")
    assert results_of(made)["app.search"]["outcome"] == "ok"
    again = report_of(tmp_path / "saved", "--icd", icd("pocl"))
    assert results_of(again)["file.search"]["outcome"] == "ok" and failures_of(again) == {}


def test_a_kernel_that_cannot_be_saved_gives_status_2(program, tmp_path):
    done = clprobe("watch", "--icd", icd("oclgrind"), "--against", icd("oclgrind"), "--save",
                   tmp_path, "--", program, "rare-image")
    assert done.returncode == 2 and "rare was not saved: a test file has no word" in done.stderr
    assert "hold the program's source" not in done.stderr


def test_has_include_keeps_the_answer_of_the_build(watch, builder, tmp_path):
    (tmp_path / "x.h").write_text("#define X 7\n")
    made, _ = watch("--", builder, ASKING, f"-I {tmp_path}", tmp_path / "x.h")
    assert results_of(made)["app.search"]["outcome"] == "ok" and not (tmp_path / "x.h").exists()


@pytest.mark.parametrize("operand", ['"x.h"', "NAME"])
def test_a_header_that_comes_after_the_build_is_not_replayed(watch, builder, tmp_path, operand):
    source = '#define NAME "x.h"\n' + ASKING.replace('"x.h"', operand)
    made, _ = watch("--", "sh", "-c", '"$@"; echo "#define X 7" > "$0"', tmp_path / "x.h", builder,
                    source, f"-I {tmp_path}")
    assert "has appeared" in results_of(made)["app.search"]["reason"]


def test_the_largest_launch_is_judged_too_and_all_processes_are_counted(record):
    entries = record("warm-up", 256, shell=["sh", "-c", '"$@"; "$@"', "sh"])
    assert [(each["global"], each["made"]) for each in entries] == [
        (64, 28), (72, 28), (80, 28), (136, 28), (65536, 28), (136, 28)]
    assert not any("gap" in each for each in entries)


def test_a_large_launch_past_the_limit_is_not_hidden_by_small_ones(record):
    *small, large = record("warm-up", 2 * MEBIBYTE, mebibytes=1)
    assert len(small) == 4 and large["gap"].endswith("--max-size 2")


def test_each_run_of_a_command_buffer_is_counted(record):
    batched, direct = record("command-buffer")
    assert (batched["kernel"], batched["made"]) == ("batched", 2)
    assert "gap" not in batched and unwritten(direct) == [[]]


def test_a_launch_with_a_pointer_to_no_allocation_has_a_gap(record):
    *earlier, last = record("pointer")
    assert len(earlier) == 3 and "no allocation" in last["gap"] and last["made"] == 5


def test_later_samples_take_the_room_of_earlier_ones(record, tmp_path):
    (tmp_path / "room").mkdir()
    entries = record("long-run", 'du -sk "$TMPDIR" > used', env={"TMPDIR": tmp_path / "room"})
    assert [each["arguments"][0]["before"] - 7 for each in entries] == [0, 1364, 2729]
    assert entries[0]["made"] == 5000
    recorder = (BUILD / "generated" / "recorder.so").stat().st_size // 1024
    assert int((tmp_path / "used").read_text().split()[0]) - recorder < 5 * 1024


@pytest.mark.parametrize("fault", ["stray-fails-waits", "stray-fails-calls"])
def test_a_late_error_is_traced_to_the_launch_that_never_ended(record, fault):
    (_, library), env = faulty(fault)
    before, stray = record("launch", "before", "stray", driver=library, env=env)
    assert "late_error" not in before and stray["late_error"] == ["clFinish", -5]
    assert stray["arguments"][0]["before"] == 8 and "after" not in stray["arguments"][0]


def test_the_recording_stays_within_16_times_the_limit(watch, program, tmp_path):
    (tmp_path / "room").mkdir()
    _, printed = watch("--max-size", 1, "--", *UNJUDGED, program, "much", 'du -sk "$TMPDIR"',
                       env={"TMPDIR": tmp_path / "room"})
    assert 8 * 1024 < int(printed.split()[0]) <= 16 * 1024


def test_a_kernel_past_the_limit_of_the_recording_has_its_gap(record):
    first, *_, last = entries = record("much", "true", mebibytes=1)
    assert len(entries) == 12 and "gap" not in first and "raise --max-size" in last["gap"]


def small_disk(folder):
    """The words that run a command with 24 MiB in its temporary folder."""
    folder.mkdir()
    words = ["unshare", "--map-root-user", "--mount", "sh", "-c",
             'mount -t tmpfs -o size=24m none "$0" && TMPDIR=$0 exec "$@"', folder]
    if subprocess.run([*words, "true"]).returncode != 0:
        pytest.skip("this user may not mount a file system")
    return words


def test_the_recording_leaves_room_for_the_programs_own_files(program, tmp_path):
    done = subprocess.run([*small_disk(tmp_path / "small"), CLPROBE, "watch", "--icd", icd("pocl"),
                           "--against", icd("pocl"), "-o", tmp_path / "report.json", "--", program,
                           "much", 'head -c 16M /dev/zero > "$TMPDIR/own"'], env=environment())
    made = valid_report((tmp_path / "report.json").read_text())
    assert (done.returncode, made["command"]["status"]) == (0, 0)
    assert "no room" in results_of(made)["app.k11"]["reason"]


def test_a_launch_has_its_gap_even_on_a_full_disk(record, tmp_path):
    fill = ["sh", "-c", 'cat /dev/zero > "$TMPDIR/own"; TMPDIR=. "$@"', "sh"]
    (entry,) = record("launch", "one", shell=fill, around=small_disk(tmp_path / "small"))
    assert entry["kernel"] == "one" and "no room" in entry["gap"]


@pytest.mark.parametrize("task", ["cancel", "cancel indirect", "poll"])
@pytest.mark.parametrize("driver", ["pocl", pytest.param("intel", marks=slow),
                                    pytest.param("pocl-7.1", marks=slow)])
def test_a_launchs_event_behaves_as_it_does_alone(watch, program, driver, task):
    alone = subprocess.run([program, *task.split()], capture_output=True, text=True, check=True,
                           env=environment(OCL_ICD_VENDORS=icd(driver))).stdout
    assert watch("--", *UNJUDGED, program, *task.split(), driver=driver)[1] == alone


def test_a_child_that_outlives_the_command_finds_its_driver(watch, program, tmp_path):
    room, go, status = tmp_path / "room", tmp_path / "go", tmp_path / "status"
    room.mkdir()
    script = '(until [ -e "$1" ]; do sleep 0.1; done; "$0" flags; echo $? >"$2") >/dev/null 2>&1 &'
    watch("--", "sh", "-c", script, program, go, status, env={"TMPDIR": room})
    # A later run removes the folders of those that are over.
    clprobe("list", "--icd", icd("pocl"), env={"TMPDIR": room})
    go.touch()
    wait_until(lambda: status.exists() and status.read_text())
    assert status.read_text() == "0\n"
    wait_until(lambda: not os.listdir(room))


@pytest.mark.skipif(os.geteuid() != 0, reason="only root may change its user")
def test_another_user_finds_the_driver_and_not_the_recording(program):
    script = """"$0" launch own; exec setpriv --reuid 65534 --regid 65534 --clear-groups sh -c '
        "$0" launch other && echo ran
        folder=$(head -n 1 "$OCL_ICD_VENDORS/../settings") && ! cd "$folder" && echo shut' "$0" """
    # Other users may not enter pytest's folders.
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        done = clprobe("watch", "--icd", icd("oclgrind"), "--against", icd("oclgrind"), "--fail-on",
                       "hazard", "--", "sh", "-c", script, shutil.copy(program, folder), umask=0o77)
    assert (done.returncode, done.stdout) == (1, "ran\nshut\n")
    assert "could not reach the recording" in " ".join(done.stderr.split())


@pytest.mark.parametrize("child, status, words", [
    ('"$0" shell "echo > $1; exec sleep 9"', 1, "uses OpenCL has outlived it"),
    ('{ echo > "$1"; exec sleep 9; }', 0, "a process has outlived the command")])
def test_a_child_that_outlives_the_command_is_reported(program, tmp_path, child, status, words):
    os.mkfifo(tmp_path / "ready")
    script = f'"$0" launch own; {child} >/dev/null 2>&1 & read line < "$1"'
    done = clprobe("watch", "--icd", icd("oclgrind"), "--against", icd("oclgrind"), "--fail-on",
                   "hazard", "--", "sh", "-c", script, program, tmp_path / "ready")
    assert done.returncode == status and words in " ".join(done.stderr.split())


@pytest.mark.parametrize("names", [[], ["SIGINT", "SIGTERM", "SIGHUP", "SIGPIPE", "SIGXFSZ"]])
def test_the_command_ignores_the_signals_that_the_caller_does(watch, names):
    def ignore():
        for name in names:
            signal.signal(getattr(signal, name), signal.SIG_IGN)
    command = ["grep", "SigIgn", "/proc/self/status"]
    alone = subprocess.run(command, preexec_fn=ignore, capture_output=True, text=True).stdout
    assert watch("--", *command, preexec_fn=ignore)[1] == alone


def test_a_busy_program_is_no_hang(watch, program):
    made, _ = watch("--seconds", 2, "--", program, "busy")
    assert failures_of(made) == {}
    assert (made["command"]["status"], made["command"]["ended_by"]) == (143, "seconds")


def test_a_launch_is_stuck_only_after_a_long_while(record):
    assert [each["is_stuck"] for each in record("endless", seconds=3)] == [True]


def test_the_time_limit_ends_the_children_of_a_script(watch):
    script = "sleep 600 >&- 2>&- & echo $!; env -i sleep 600 >&- 2>&- & echo $!; wait"
    children = watch("--seconds", 0.5, "--", "sh", "-c", script)[1].split()
    running = [child for child in children if is_running(child)]
    for child in running:
        os.kill(int(child), signal.SIGKILL)
    assert len(children) == 2 and running == []


@pytest.mark.parametrize("name, is_crash", [("SIGPIPE", False), ("SIGKILL", False),
                                            ("SIGSEGV", True)])
def test_only_a_fault_is_a_crash(watch, program, name, is_crash):
    number = int(getattr(signal, name))
    made, _ = watch("--", program, "raise", number)
    blames = {id: each.get("blame") for id, each in failures_of(made).items()}
    assert blames == ({"app.end-of-program": "unknown"} if is_crash else {})
    assert made["command"]["status"] == 128 + number and "ended_by" not in made["command"]


def test_sigterm_leaves_an_incomplete_report(watch):
    script = "import os, time; os.kill(os.getppid(), 15); time.sleep(600)"
    made, _ = watch("--", sys.executable, "-c", script)
    assert made["complete"] is False and "ended_by" not in made["command"]


@pytest.mark.parametrize("how, blame, words", [
    ("uneven", "program", "the global size 500 is no multiple of the group size 8"),
    ("huge", "program", "in one buffer; the limit is"),
    ("query", "unknown", "clGetDeviceInfo returned CL_INVALID_VALUE")])
def test_a_failed_call_is_the_programs_only_if_its_arguments_show_it(watch, program, how, blame,
                                                                     words):
    made, _ = watch("--", program, "misuse", how)
    failed = failures_of(made)["app.failed-calls"]
    assert failed["blame"] == blame and words in failed["summary"]
    assert str(program.parent) not in json.dumps(made)

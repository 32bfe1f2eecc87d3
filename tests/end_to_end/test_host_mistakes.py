"""The mistakes of host code that `clprobe watch` finds, and valid programs that look like them."""

import json
import subprocess

import pytest

from harness import (BUILD, WORKING_DRIVERS, clprobe, compiled, environment, icd, results_of, slow,
                     valid_report)

WRITE, READ, HANDLE = "app.pending-write", "app.pending-read", "app.released-handle"
MISTAKES = {
    "refilled": (WRITE, "clEnqueueWriteBuffer of 16384 bytes changed while that was pending: at "
                        "byte 0, before a later clEnqueueWriteBuffer (seen 3 times)"),
    "one_element": (WRITE, "at byte 4936, before a later clFinish"),
    "from_stack": (WRITE, "of 8 bytes changed"),
    "freed_source": (WRITE, "was freed"),
    "unmapped_source": (WRITE, "was freed"),
    "rectangle": (WRITE, "clEnqueueWriteBufferRect of 256 bytes changed while that was pending: "
                         "at byte 32,"),
    "picture": (WRITE, "clEnqueueWriteImage of 1024 bytes changed"),
    "wrong_queue": (WRITE, "changed"),
    "earlier_event": (WRITE, "changed"),
    "unordered": (WRITE, "changed"),
    "refilled_pinned": (WRITE, "changed"),
    "late_in_a_long_run": (WRITE, "changed"),
    "used_without_wait": (READ, "clEnqueueReadBuffer of 16384 bytes"),
    "unmapped_target": (READ, "was freed"),
    "sent_on": (READ, "clEnqueueWriteBuffer got the target"),
    "copied_into_buffer": (READ, "clCreateBuffer got the target"),
    "lost_buffers": ("app.leaked-buffers", "302 memory objects of 4.7 MiB"),
    "lost_events": ("app.leaked-events", "300 events piled up all through the run, most from "
                                         "clEnqueueWriteBuffer"),
    "lost_from_ring": ("app.leaked-events", "300 events"),
    "released_buffer": (HANDLE, "clEnqueueReadBuffer got a memory object"),
    "released_twice": (HANDLE, "clReleaseMemObject released a memory object once more"),
    "released_event": (HANDLE, "clWaitForEvents got an event"),
    "released_kernel": (HANDLE, "clSetKernelArg of bump got a kernel"),
    "released_argument": (HANDLE, "bump was launched with a memory object as argument 0"),
}
VALID = ["each_kind_of_wait", "waits_without_order", "double_buffering", "read_back", "next_to_it",
         "host_pointer", "staging", "callback", "threads", "released_queue", "forked",
         "system_calls", "pool", "cache", "awaited_batch", "batch_released_at_exit", "kept_alive",
         "counts_references", "contexts_in_turn", "kept_events", "kept_on_stack",
         "kept_in_structs", "like_a_heap"]


@pytest.fixture(scope="session")
def program():
    return compiled("host_program.c")


@pytest.fixture(scope="session")
def record(program):
    """A function from the program's task to its status, and the results on its host code."""
    def run(task, driver="pocl"):
        words = [BUILD / "show_recording", icd(driver).read_text().strip(), "128", "20", program,
                 task]
        done = subprocess.run(words, env=environment(), stdout=subprocess.PIPE, text=True,
                              check=True)
        return json.loads(done.stdout.splitlines()[-2])
    return run


@pytest.fixture(scope="session")
def has_watchpoints(record):
    return record("never_awaited")["results"][READ]["blame"] == "unknown"


@pytest.mark.parametrize("task", MISTAKES)
def test_a_mistake_is_blamed_on_the_program(record, task):
    wanted_id, words = MISTAKES[task]
    results = record(task)["results"]
    assert list(results) == [wanted_id]
    assert results[wanted_id]["blame"] == "program"
    assert words in results[wanted_id]["summary"]


@pytest.mark.parametrize("task", ["used_early", "last_used_early", "copied_early"])
def test_a_use_before_the_wait_is_seen(record, has_watchpoints, task):
    if not has_watchpoints:
        pytest.skip("this system allows no watchpoint")
    result = record(task)["results"][READ]
    assert result["blame"] == "program"
    assert "the program touched the target" in result["summary"]


@pytest.mark.parametrize("task, wanted_id", [("behind_user_event", WRITE),
                                             ("lost_until_crash", "app.leaked-events")])
def test_what_may_be_valid_blames_nobody(record, task, wanted_id):
    assert record(task)["results"][wanted_id]["blame"] == "unknown"


@pytest.mark.parametrize("task", VALID)
def test_a_valid_program_is_not_accused(record, task):
    assert record(task) == {"status": 0, "results": {}}


@slow
@pytest.mark.parametrize("driver", WORKING_DRIVERS[1:])
def test_the_driver_makes_no_difference(record, driver):
    for task in VALID:
        assert (task, record(task, driver)["results"]) == (task, {})
    for task in ["refilled", "from_stack", "sent_on", "lost_events", "released_twice"]:
        assert record(task, driver)["results"][MISTAKES[task][0]]["blame"] == "program"


@slow
def test_a_crash_before_any_launch_is_not_put_down_to_settings(program):
    done = clprobe("watch", "--icd", icd("pocl"), "--", program, "crash_after_release")
    assert "Look first at its crash." in done.stderr


def test_the_report_explains_a_crash_and_only_notes_a_guess(program, tmp_path):
    saved = tmp_path / "report.json"
    done = clprobe("watch", "--icd", icd("pocl"), "--against", icd("pocl"), "-o", saved, "--",
                   "sh", "-c", '"$0" float_for_int && exec "$0" crash_after_release', program)
    results = results_of(valid_report(saved.read_text()))
    assert (results[HANDLE]["blame"], results[HANDLE]["mistake"]) == ("program", "call")
    assert results["app.end-of-program"]["cause"] == HANDLE
    guess = results["app.argument-types"]
    assert (guess["severity"], guess["blame"]) == ("note", "unknown")
    assert "argument 1 (int n) of fill" in guess["summary"]
    assert "1 MISTAKE IN THE PROGRAM" in done.stderr

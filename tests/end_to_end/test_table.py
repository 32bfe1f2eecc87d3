"""The table: whole sentences at every width, words before numbers, and faults by their cure."""

import fcntl
import html
import os
import pty
import re
import struct
import subprocess
import termios

import pytest

from harness import BUILD, CLPROBE, WORKING_DRIVERS, clprobe, environment
from made_reports import device, report, result, save

SETTING = "Set SOME_METHOD=other."
NO_OPTIMISER = "Build with -cl-opt-disable."


def flat(text):
    return " ".join(text.split())


def on_terminal(columns, *arguments):
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    output = b""
    with subprocess.Popen([CLPROBE, *arguments], stdout=theirs, env=environment(NO_COLOR="1")):
        os.close(theirs)
        try:
            while piece := os.read(ours, 65536):
                output += piece
        except OSError:  # which is how a terminal ends
            pass
    os.close(ours)
    return output.decode().replace("\r", "")


def fault(id, *workarounds, **fields):
    return result(id, "violation", **{
        "impact": "everyday", "fault": f"Results are wrong for {id}",
        "summary": "item 0: expected 1, got 2", "advice": " Or: ".join(workarounds),
        "advice_tested": bool(workarounds), "workarounds": list(workarounds), **fields})


def words_of(path, *arguments):
    page = clprobe("show", path, *arguments).stdout
    return flat(html.unescape(re.sub(r"<[^>]*>|[*`\\]", "", page)))


@pytest.mark.parametrize("driver", WORKING_DRIVERS)
@pytest.mark.parametrize("columns", [60, 80, 160])
def test_a_real_table_has_each_everyday_fault_with_a_workaround(battery, driver, columns):
    (made,) = battery(driver)["devices"]
    table = on_terminal(columns, "show", BUILD / f"battery-{driver}.json")
    lines = table[table.index("[1] "):].splitlines()
    assert len(lines) <= 70 and max(map(len, lines)) <= columns
    assert not re.search(r" \.\.\.$|Seen on", table, re.MULTILINE)
    results = {one["id"]: one for one in made["results"]}
    explained = flat(table.split("--all explains")[0])
    leads = [results[one["id"]] for one in made["oddities"]
             if one["impact"] == "everyday" and f" {one['id']} " in explained]
    assert leads
    for lead in leads:
        assert lead.get("fault", "") in explained
        assert any(way in explained for way in lead.get("workarounds", [lead.get("advice", "")]))


@pytest.mark.parametrize("columns", [60, 100])
@pytest.mark.parametrize("count", [2, 9, 12, 40])
def test_whole_entries_give_way_and_the_table_says_so(tmp_path, columns, count):
    faults = [fault(f"a.f{i}", f"Way {i} " + "goes on " * 12 + "and ends.",
                    summary="expected 1 " + "word " * 90 + "end") for i in range(count)]
    table = on_terminal(columns, "show", *save(tmp_path, r=report(device(*faults, verdict="care"))))
    assert len(table.splitlines()) <= 70 and "..." not in table
    kept = [one for one in faults if one["fault"] + "." in flat(table)]
    assert kept == faults[:len(kept)] and len(kept) >= min(count, 9)
    assert all(one["advice"] in flat(table) for one in kept)
    assert flat(table).count(faults[0]["summary"]) == table.count("Example:")
    assert (f"--all explains {count - len(kept)} more" in flat(table)) == (kept != faults)


@pytest.mark.parametrize("format", ["table", "markdown", "html"])
def test_faults_stand_after_the_cure_that_they_have_passed_with(tmp_path, format):
    made = device(
        fault("a.alone", "Do that."), fault("a.untried", advice=SETTING),
        fault("a.one", NO_OPTIMISER), fault("a.two", NO_OPTIMISER),
        fault("a.both", NO_OPTIMISER, SETTING), *[fault(f"a.set{i}", SETTING) for i in range(3)],
        verdict="care")
    made["results"] += [fault("a.cured", SETTING), fault("a.doubtful")]
    made["oddities"][-3]["probes"].append("a.cured")
    made["oddities"][-2]["probes"].append("a.doubtful")
    words = words_of(*save(tmp_path, r=report(made)), "--format", format)
    places = [words.index(piece) for piece in (
        f"these 4 faults (tested here): {SETTING}", "a.both", f"Also works: {NO_OPTIMISER}",
        "a.set0", "a.set1", "1 more that it may not cure", "a.set2",
        f"these 2 faults (tested here): {NO_OPTIMISER}", "a.one", "a.two",
        "Other faults", "a.alone", "a.untried", f"(not tested): {SETTING}")]
    assert places == sorted(places) and words.count("may not cure") == 1


@pytest.mark.parametrize("format", ["table", "markdown", "html"])
def test_words_come_before_numbers_even_from_an_older_report(tmp_path, format):
    older = result("a.old", "violation", purpose="x works", summary="y: expected 1, got 2")
    worded = result("a.worded", "violation", purpose="z ticks", summary="z stands still")
    words = words_of(*save(tmp_path, r=report(device(fault("a.new"), older, worded))),
                     "--format", format)
    assert "Results are wrong for a.new. Example: item 0: expected 1, got 2" in words
    assert "fails the check that x works. Example: y: expected 1, got 2" in words
    assert "z stands still" in words and "check that z ticks" not in words


@pytest.mark.parametrize("format", ["table", "markdown"])
def test_other_drivers_are_listed_only_with_all(tmp_path, format):
    made = device(fault("a.b"))
    made["oddities"][0]["known"] = {"seen_on": ["One 1"], "absent_on": ["Two 2"],
                                    "gone_in": "Two 2"}
    (path,) = save(tmp_path, r=report(made))
    brief = words_of(path, "--format", format)
    assert "gone in Two 2" in brief and "One 1" not in brief
    assert "Seen on One 1; not on Two 2" in words_of(path, "--format", format, "--all")


def test_a_long_comparison_explains_the_first_faults_in_full(tmp_path):
    faults = [fault(f"a.f{i}", summary="word " * 60 + "end") for i in range(40)]
    table = clprobe("compare", *save(
        tmp_path, old=report(device(*[result(one["id"]) for one in faults])),
        new=report(device(*faults)))).stdout
    explained = flat(table).count(faults[0]["summary"])
    assert len(table.splitlines()) <= 150 and "..." not in table and explained > 5
    assert f"no room to explain the last {40 - explained}" in flat(table)

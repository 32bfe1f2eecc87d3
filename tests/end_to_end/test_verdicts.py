"""The verdict, the answers and the workarounds, and how much of a report is shown."""

import json
import subprocess

import pytest

from harness import (BUILD, FAILED, ROOT, WORKING_DRIVERS, clprobe, faulty_report, icd,
                     report_of, results_of)
from made_reports import VERSION_1, device, report, result, save


def oddities_of(made):
    return {oddity["id"]: oddity for oddity in made["devices"][0]["oddities"]}


def shown(path, *arguments):
    run = clprobe("show", path, *arguments)
    assert run.returncode == 0, run.stderr
    return run.stdout


def flat(text):
    return " ".join(text.split())


@pytest.mark.parametrize("driver", WORKING_DRIVERS)
def test_a_device_fits_a_screen_and_all_loses_nothing(battery, driver):
    oddities = battery(driver)["devices"][0]["oddities"]
    path = BUILD / f"battery-{driver}.json"
    brief = shown(path)
    lines = brief[brief.index("[1] "):].splitlines()
    assert len(lines) <= 70 and max(map(len, lines)) <= 80
    assert "USE WITH CARE" in brief
    for format in ("table", "markdown", "html"):
        whole = shown(path, "--all", "--format", format)
        assert [id for oddity in oddities for id in oddity["probes"] if id not in whole] == []


@pytest.mark.parametrize("driver", ["pocl", "pocl-7.1", "intel", "rusticl"])
def test_most_everyday_violations_have_a_tested_workaround(battery, driver):
    tested = [oddity["advice_tested"] for oddity in oddities_of(battery(driver)).values()
              if (oddity["impact"], oddity["severity"]) == ("everyday", "violation")]
    assert sum(tested) >= 0.7 * len(tested) > 0


@pytest.mark.parametrize("driver, id, impact", [
    ("pocl", "math.sinpi", "pedantic"),
    ("pocl", "math.sin", "rare"),
    ("pocl", "barrier.control-flow.divergent-tail", "everyday"),
    ("rusticl", "printf.percent", "everyday"),
    ("rusticl", "args.struct.tail-padding", "everyday"),
    ("rusticl", "integer.mad_sat", "rare"),
])
def test_impact_follows_from_the_probe_and_how_it_failed(battery, driver, id, impact):
    assert results_of(battery(driver))[id]["impact"] == impact


@pytest.mark.parametrize("driver, id, words", [
    ("pocl", "math.sin", "on scalars"),
    ("pocl", "limits.private.array", "at most 64"),
    ("pocl-7.1", "barrier.control-flow.else-if", "POCL_WORK_GROUP_METHOD=cbs"),
])
def test_a_workaround_that_works_is_marked_as_tested(battery, driver, id, words):
    oddity = oddities_of(battery(driver))[id]
    assert oddity["advice_tested"] and words in oddity["advice"]


def test_a_workaround_that_fails_is_not_printed():
    made = faulty_report("corrupt-output", "--only", "printf.percent", "--force")
    failure = results_of(made)["printf.percent"]
    assert failure["outcome"] in FAILED
    assert not failure["advice_tested"] and "advice" not in failure


@pytest.mark.parametrize("driver, apart", [
    ("rusticl", ["build.option.debug", "build.option.no-subgroup-ifp"]),
    ("pocl-7.1", ["barrier.control-flow.divergent-tail", "barrier.control-flow.nested-if"]),
])
def test_two_causes_are_two_oddities(battery, driver, apart):
    assert set(apart) <= set(oddities_of(battery(driver)))


def test_functions_that_are_missing_together_are_one_oddity(battery):
    oddity = oddities_of(battery("pocl-7.1"))["extensions.use.intel-subgroups-short"]
    assert "extensions.use.intel-subgroups-char" in oddity["probes"]


def test_an_oddity_says_where_it_is_known_and_whether_an_upgrade_helps(battery):
    known = oddities_of(battery("pocl"))["printf.double"]["known"]
    assert "PoCL 3.1" in known["seen_on"] and "PoCL 7.1" in known["absent_on"]
    assert "gone in PoCL 7.1" in flat(shown(BUILD / "battery-pocl.json", "--all"))
    explained = json.loads(clprobe("explain", "printf.double", "--format", "json").stdout)
    assert explained["known"]["seen_on"] == known["seen_on"]


def test_a_new_fault_asks_to_be_reported_and_a_dead_device_is_unusable(tmp_path):
    made = faulty_report("launches-nothing", "--only", "smoke", "-o", tmp_path / "r.json", status=3)
    assert made["devices"][0]["verdict"] == "unusable"
    assert "not seen before: please report it" in shown(tmp_path / "r.json")


def test_a_device_is_sound_only_after_all_everyday_probes():
    assert report_of("--icd", icd("pocl"), "--only", "smoke")["devices"][0]["verdict"] == "unknown"


def test_explain_knows_every_fact(battery):
    facts = [name for name in battery("pocl")["devices"][0]["facts"] if not name.startswith("ulp_")]
    for name in [*facts, "ulp_sin", "ulp_native_sin"]:
        assert json.loads(clprobe("explain", name, "--format", "json").stdout)["meaning"]
    assert clprobe("explain", "ulp_nothing").returncode == 2


@pytest.mark.parametrize("id, topic, sound", [
    ("printf.sign", "printf", "works"),
    ("atomics.add", "Atomics", "int works"),
    ("atomics.add.atom-64", "Atomics", "long works"),
    ("workitem.local-size", "Groups", "get_local_size is right"),
    ("build.option.debug", "Options", "all that were tried work"),
])
def test_no_answer_says_works_over_a_violation(tmp_path, id, topic, sound):
    good, bad, untested = save(
        tmp_path, good=report(device(result(id))),
        bad=report(device(result(id, "violation", impact="pedantic"))),
        untested=report(device(result(id, "blocked"))))
    assert f"{topic} {sound}" in flat(shown(good))
    for path in (bad, untested):
        assert topic in shown(path) and sound not in shown(path)


@pytest.mark.parametrize("format", ["table", "markdown", "html"])
def test_everyday_faults_come_first_and_impact_hides_the_lesser(tmp_path, format):
    (path,) = save(tmp_path, made=report(device(
        result("math.a", "violation", impact="pedantic"), result("math.b", "hazard", impact="rare"),
        result("math.c", "hazard", impact="everyday"), result("printf.value"), verdict="care")))
    page = shown(path, "--format", format)
    places = [page.index(words) for words in ("1 fault can hit", "math.c", "math.b", "math.a")]
    assert places == sorted(places)
    page = shown(path, "--format", format, "--impact", "rare")
    assert "math.b" in page and "math.a" not in page


def test_hundreds_of_everyday_faults_still_fit_a_screen(tmp_path):
    failures = [result(f"math.f{i}", "violation", impact="everyday") for i in range(300)]
    (path,) = save(tmp_path, made=report(device(*failures, verdict="care")))
    assert len(shown(path).splitlines()) <= 70 and "No room" in shown(path)
    assert "math.f299" in shown(path, "--all")


def test_the_faults_of_an_older_report_count_as_everyday():
    assert clprobe("show", VERSION_1, "--fail-on", "violation",
                   "--impact", "everyday").returncode == 1


def test_the_record_takes_new_reports_and_forgets_only_what_it_is_told_to(tmp_path):
    record = tmp_path / "record.txt"
    heading = ["driver\tOld 2.0\tOld\t2.0", "driver\tSome Platform 1.0\tSome Platform\t1.0"]
    record.write_text("\n".join([*heading, "xx\tmath.a", "..\tmath.b", "xx\tmath.c"]))
    (path,) = save(tmp_path, new=report(device(
        result("math.a"), result("math.b", "violation", runs=5), result("math.c"),
        result("math.d", "hazard"), result("math.e", "violation", impact="rare"))))
    subprocess.run([ROOT / "scripts" / "record-known.py", path, "--record", record,
                    "--forget", "*.c"], check=True)
    assert record.read_text().splitlines()[3:] == [
        *heading, "xx\tmath.a", "..\tmath.b", "-.\tmath.c", "-x\tmath.d", "-r\tmath.e",
        "-.\tsmoke.build"]

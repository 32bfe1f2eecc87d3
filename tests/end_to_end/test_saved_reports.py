"""Reading saved reports, and what each format makes of them."""

import getpass
import json
import socket
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import pytest

from harness import clprobe, icd, results_of
from made_reports import VERSION_1, device, report, result, save

CLEAN = VERSION_1.read_text(encoding="utf-8")


def shown(path, format="table"):
    run = clprobe("show", path, "--format", format)
    assert run.returncode == 0, run.stderr
    return run.stdout


def reversed_keys(value):
    if isinstance(value, dict):
        return {name: reversed_keys(value[name]) for name in reversed(value)}
    return [reversed_keys(item) for item in value] if isinstance(value, list) else value


def edited(**fields):
    return json.dumps({**json.loads(CLEAN), **fields})


SAVED_AS = {
    "bom": CLEAN.encode("utf-8-sig"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "powershell": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": CLEAN.encode("utf-16-be"),
    "minified": json.dumps(json.loads(CLEAN), separators=(",", ":")).encode(),
    "reordered": json.dumps(reversed_keys(json.loads(CLEAN))).encode(),
    "points": json.dumps(json.loads(CLEAN, parse_int=lambda digits: (
        float(digits) if len(digits) < 15 else int(digits)))).encode(),
    "fenced": f"It fails:\n```\nclprobe\n```\n\n```json\n{CLEAN}```\nThanks.\n".encode(),
}


@pytest.mark.parametrize("variant", SAVED_AS)
def test_a_report_reads_the_same_however_it_was_saved(variant, tmp_path):
    (tmp_path / "r.json").write_bytes(SAVED_AS[variant])
    assert shown(tmp_path / "r.json", "json") == shown(VERSION_1, "json")


def test_unknown_fields_are_kept(tmp_path):
    newer = report(device(result("a.b", "hazard", weight=[1.5, None]), colour={"r": 1}), extra="é")
    assert json.loads(shown(*save(tmp_path, r=newer), "json")) == newer


REFUSED = {
    "it is empty": "",
    "it is truncated": CLEAN[:len(CLEAN) // 2],
    "it is not JSON": "Number of platforms 1\n",
    "it is not valid JSON": CLEAN.replace(",", "", 1),
    "looks like clinfo's output": '{"platforms": [], "devices": []}',
    "it is a comparison": '{"comparison_version": 1}',
    "Use a newer clprobe": edited(schema_version=2),
    'complete is "yes", but must be true or false': edited(complete="yes"),
    "devices is an object, but must be an array": edited(devices={}),
    "devices[0].results[1].outcome is": json.dumps(report(device(result("a.b", outcome="fine")))),
    "more than 64 levels": '{"a":' + "[" * 100_000,
    "the field 'complete' twice": '{"complete": false,' + CLEAN[1:],
}


@pytest.mark.parametrize("cause", REFUSED)
@pytest.mark.parametrize("command", [["show"], ["compare", VERSION_1], ["run", "--baseline"]])
def test_a_bad_report_is_refused_with_its_name_and_the_cause(command, cause, tmp_path):
    path = tmp_path / "bad.json"
    path.write_text(REFUSED[cause], encoding="utf-8")
    run = clprobe(*command, path)
    assert (run.returncode, run.stdout) == (2, "")
    assert f"{path}: " in run.stderr and cause in run.stderr


def test_a_huge_file_is_refused(tmp_path):
    with open(tmp_path / "huge.json", "wb") as file:
        file.truncate(64 * 2**20 + 1)
    run = clprobe("show", tmp_path / "huge.json")
    assert run.returncode == 2 and "huge.json: it is larger than 64 MiB" in run.stderr


def test_a_real_report_is_small_anonymous_and_readable(battery, tmp_path):
    (path,) = save(tmp_path, r=battery("rusticl"))
    text = shown(path, "json")
    assert json.loads(text) == battery("rusticl")
    assert len(text.encode()) < 225 * len(results_of(battery("rusticl")))
    for private in (f'"{Path.home()}/', f"/{getpass.getuser()}/", f'"{socket.gethostname()}"'):
        assert private not in text
    wrappable = [line for line in shown(path).splitlines() if " " in line[13:]]
    assert [line for line in wrappable if len(line) > 80] == []


def test_show_makes_what_the_run_made(tmp_path):
    files = {"table": "r.txt", "json": "r.json", "markdown": "r.md", "html": "r.html",
             "junit": "r.xml"}
    clprobe("--icd", icd("oclgrind"), "--only", "smoke,printf.string-literal",
            *[f"--output={name}" for name in files.values()], cwd=tmp_path)
    for format, name in files.items():
        assert shown(tmp_path / "r.json", format) == (tmp_path / name).read_text(encoding="utf-8")


def test_a_build_log_does_not_give_the_home_folder_away(tmp_path):
    home = tmp_path / "private-home"
    home.mkdir()
    (home / "broken.cl").write_text(f'#error see {home}/notes\nkernel void k() {{}}\n')
    run = clprobe("--icd", icd("oclgrind"), home / "broken.cl", "--format", "json",
                  env={"HOME": home})
    assert "see notes" in run.stdout and '"file": "broken.cl"' in run.stdout
    assert "private-home" not in run.stdout


def test_the_table_names_many_notes_and_explains_a_few(tmp_path):
    notes = [result(f"a.note{i}", "note") for i in range(40)]
    few, many = save(tmp_path, few=report(device(*notes[:2])), many=report(device(*notes)))
    assert "a.note1 went wrong" in shown(few)
    assert "a.note1" in shown(many) and "went wrong" not in shown(many)


def test_the_table_breaks_a_quotation_only_if_it_fits_no_line(tmp_path):
    results = [result(f"a.at{i}", "hazard", summary="x" * i + ' got "< +42>"') for i in range(67)]
    results.append(result("a.long", "hazard", summary='"' + "word " * 30 + '"'))
    table = clprobe("show", "--all", *save(tmp_path, r=report(device(*results)))).stdout
    assert table.count('"< +42>"') == 67
    assert max(map(len, table.splitlines())) == 80


def test_the_table_keeps_a_workarounds_command_on_a_line_of_its_own(tmp_path):
    command = "export " + "LONG=1 " * 12 + "X=1"
    advised = report(device(result("a.b", "hazard", advice=f"Run this:\n{command}")))
    assert f"): Run this:\n      {command}\n" in shown(*save(tmp_path, r=advised))


def test_the_table_has_the_largest_errors(tmp_path):
    facts = {"ulp_native_sin": 900, **{f"ulp_f{i}": i / 2 for i in range(8)}}
    assert ("  ULP error  f7=3.5, f6=3, f5=2.5, f4=2 and 4 more\n"
            "  Native ULP sin=900\n") in shown(*save(tmp_path, r=report(device(facts=facts))))


def test_the_table_says_where_the_time_went(tmp_path):
    timed = [result("a.x", milliseconds=500, driver_milliseconds=400),
             result("b.x", milliseconds=2000, driver_milliseconds=1900),
             result("c.x", "violation", outcome="timeout", milliseconds=20000)]
    table = shown(*save(tmp_path, r=report(device(*timed))))
    assert ("2.5s, 2.3s of it in the driver, and 20.0s in crashes and hangs, summed over all "
            "workers. Slowest: c 20.0s, b 2.0s, a 500ms") in " ".join(table.split())


def test_the_table_has_the_limits_and_logs_of_files_that_are_ok(tmp_path):
    devices = [device(result("file.k", observed="sum: group limit 32, local 8 B", log="a warning")),
               device(result("file.k", observed="sum: group limit 1024, local 8 B"))]
    assert ("    kernel sum\n"
            "      [1]  group limit 32    local 8 B\n"
            "      [2]  group limit 1024  local 8 B\n"
            "    log of [1]\n"
            "      a warning\n") in shown(*save(tmp_path, r=report(*devices)))


def test_markdown_fits_an_issue_and_keeps_the_worst_of_each_device(tmp_path):
    notes = [result(f"a.note{i}", "note", summary="<&> " * 200, log="x" * 3000) for i in range(40)]
    devices = [device(result(f"a.worst{i}", "violation"), *notes) for i in range(5)]
    markdown = shown(*save(tmp_path, r=report(*devices)), "markdown")
    assert 50_000 < len(markdown) < 65_536
    assert all(f"**wrong result** `a.worst{i}`" in markdown for i in range(5))
    assert markdown.count("<details>") == markdown.count("</details>")
    assert "leaves out" in markdown.splitlines()[-1]


def test_markdown_keeps_runs_of_spaces(tmp_path):
    padded = report(device(result("a.b", "hazard", summary="got (  1)")))
    assert "got ( &nbsp;1)" in shown(*save(tmp_path, r=padded), "markdown")


def test_junit_fails_violations_and_hazards_and_counts_right(tmp_path):
    states = ["violation", "hazard", "note", "skipped", "blocked"]
    results = [result(f"a.{state}", state, log="]]>\x00\x1b<x>") for state in states]
    root = ElementTree.fromstring(shown(*save(tmp_path, r=report(device(*results))), "junit"))
    suite = root.findall("testsuite")[-1]
    assert [suite.get(count) for count in ("tests", "failures", "skipped")] == ["6", "2", "2"]
    failed = [case.get("name") for case in root.iterfind("*/*[failure]")]
    assert failed == ["a.violation", "a.hazard"]
    assert "]]>\\x00\\x1b<x>" in suite.find("*/failure").text
    assert int(root.get("tests")) == len(root.findall("*/testcase"))

"""A report is safe to attach to a public bug report, in every format."""

import contextlib
import json
import os
import pty
import re
import shutil
import subprocess

import pytest

from harness import CLPROBE, clprobe, compiled, environment, icd, report_of, results_of
from made_reports import device, report, result, save

ENDINGS = ["json", "xml", "html", "md", "txt"]
SECRETS = re.compile(f"c0ffee42|{0xC0FFEE42}|hush|987654|14159", re.IGNORECASE)
KERNEL = """#include "generated.h"
kernel void search(global uint* out) {{
  {} /* hush: the formula */
}}
"""
BODIES = {
    "sound": "out[get_global_id(0)] = KEY % N;",
    "warning": "out[get_global_id(0)] = (char)N; char low = KEY; N == 1;",
    "broken": "out[get_global_id(0)] = KEY + NAME + missing;",
    "broken-elsewhere": "\n#ifndef POCL_DEVICE_ADDRESS_BITS\nout[0] = KEY + NAME;\n#endif\n",
    "out-of-bounds": 'printf("hush\\n"); out[get_global_id(0) + 1] = KEY % N;',
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("client") / "hush-project"
    (path / "hush-include").mkdir(parents=True)
    (path / "hush-include" / "generated.h").write_text("#define N 7\nint f(int hush) { }\n")
    shutil.copy(compiled("secret_program.c"), path)
    return path


def options_for(folder):
    return f"-I {folder}/hush-include -DKEY=0xC0FFEE42 -D NAME=hush_name"


def reports_of(tmp_path, command, *arguments, **settings):
    """What the command writes in each format, by ending. None of them holds a secret."""
    paths = {ending: tmp_path / f"report.{ending}" for ending in ENDINGS}
    run = clprobe(command, "--all", *(word for path in paths.values() for word in ("-o", path)),
                  *arguments, **settings)
    assert run.returncode == 0, run.stderr
    reports = {ending: path.read_text() for ending, path in paths.items()}
    assert {ending: [line for line in text.splitlines() if SECRETS.search(line)]
            for ending, text in reports.items() if SECRETS.search(text)} == {}
    return reports


@pytest.mark.parametrize("body", BODIES)
def test_a_watched_program_keeps_its_source_options_and_paths(folder, tmp_path, body):
    reports = reports_of(tmp_path, "watch", "--icd", icd("pocl"), "--against", icd("oclgrind"),
                         "--", folder / "program", KERNEL.format(BODIES[body]), options_for(folder))
    assert body == "broken" or all("search" in reports[each] for each in ("json", "xml", "html"))


def test_a_program_that_removes_its_generated_header_keeps_its_options(folder, tmp_path):
    header = tmp_path / "hush-build" / "generated.h"
    header.parent.mkdir()
    header.write_text("#define N 7\n")
    reports = reports_of(tmp_path, "watch", "--icd", icd("pocl"), "--against", icd("oclgrind"),
                         "--", folder / "program", KERNEL.format(BODIES["sound"]),
                         f"-I {header.parent} -DKEY=0xC0FFEE42", header)
    assert "app.search" in reports["json"] and not header.exists()


def test_a_program_without_launches_goes_by_its_name(folder, tmp_path):
    reports = reports_of(tmp_path, "watch", "--icd", icd("pocl"), "--", folder / "program",
                         env={"POCL_EXTRA_BUILD_FLAGS": options_for(folder)})
    assert '"subject": "program"' in reports["json"]


def write_tests(folder):
    for name, body in BODIES.items():
        (folder / f"{name}.cl").write_text(
            "/*!\n[config]\n[test]\nkernel_name: search\nglobal_size: 4\n"
            "arg_out: 0 buffer uint[4] repeat 9\n!*/\n" +
            KERNEL.format(body.replace('printf("hush\\n");', "")))


@pytest.mark.parametrize("driver", ["pocl", "rusticl", "oclgrind"])
def test_files_keep_their_source_and_options(folder, tmp_path, driver):
    write_tests(tmp_path)
    reports = reports_of(tmp_path, "run", ".", "--icd", icd(driver), "--no-confirm", "--keep-logs",
                         "--options", options_for(folder), cwd=tmp_path)
    assert all("undeclared identifier" in text for text in reports.values())


def test_what_a_compiler_makes_of_a_value_stays_private(tmp_path):
    (tmp_path / "a.cl").write_text("kernel void k(global int* o) { char c = SALT; *o = PI; }")
    (tmp_path / "b.cl").write_text("kernel void k(global int* o) { *o = SUM; }")
    reports = reports_of(tmp_path, "run", ".", "--icd", icd("pocl"), "--no-confirm", "--options",
                         "-DSALT=-987654 -DPI=3.14159265f -DSUM=hush_a+hush_b", cwd=tmp_path)
    assert reports["json"].count("changes value from <number> to <number>") == 2
    assert "undeclared identifier '<SUM>'" in reports["json"]


def on_terminal(*arguments, cwd):
    """All that the command prints there, with single spaces."""
    ours, theirs = pty.openpty()
    with subprocess.Popen([CLPROBE, *arguments], cwd=cwd, stdout=theirs, stderr=theirs,
                          env=environment(NO_COLOR="1")):
        os.close(theirs)
        printed = b""
        with contextlib.suppress(OSError):
            while piece := os.read(ours, 65536):
                printed += piece
    os.close(ours)
    return " ".join(printed.decode().split())


def test_only_a_terminal_gets_the_source_the_path_and_the_whole_message(tmp_path):
    file = tmp_path / "hush" / "k.cl"
    file.parent.mkdir()
    file.write_text("kernel void k() { int a[N] = abs(7, 9); /* hush */ }\n"
                    "void f(int (*p)[N]) { float x = *p; }\n")
    printed = on_terminal("run", file, "--icd", icd("oclgrind"), "--no-confirm", "--all",
                          "--options", "-D N=987654", "-o", "r.json", cwd=tmp_path)
    assert "/* hush */" in printed and "hush/k.cl" in printed
    assert "[987654]" in printed and "<number>" not in printed
    saved = (tmp_path / "r.json").read_text()
    assert not SECRETS.search(saved) and "[<number>]" in saved and "but 2 arguments were" in saved


def test_a_terminal_gets_the_whole_message_of_a_watched_build(folder, tmp_path):
    printed = on_terminal("watch", "--icd", icd("pocl"), "--against", icd("pocl"), "-o", "r.json",
                          "--", folder / "program", "void f(int (*p)[N]) { float x = *p; }",
                          "-D N=987654", cwd=tmp_path)
    assert "[987654]" in printed and "<number>" not in printed
    assert not SECRETS.search((tmp_path / "r.json").read_text())


@pytest.mark.parametrize("start", ["{}/", "../{.name}/"])
def test_the_folders_of_files_stay_private(tmp_path, start):
    names = ["hush/a/k.cl", "hush/b/k.cl", "hush/only/only.cl"]
    for name in names:
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(
            '/*!\n[config]\n[test]\nkernel_name: k\narg_out: 0 buffer int[1] 0\n!*/\n'
            '#include "own.h"\nkernel void k(global int* p) { *p = d() + missing; }\n')
        (tmp_path / name).with_name("own.h").write_text(
            '#line 1 "/hush/made.h"\ndouble d(void) { barrier(0); }\n')
    files = [start.format(tmp_path) + name for name in names]
    reports = reports_of(tmp_path, "run", *files, "--icd", icd("oclgrind"), "--no-confirm",
                         cwd=tmp_path)
    results = results_of(json.loads(reports["json"]))
    assert [results[f"file.{stem}"]["file"] for stem in ("a-k", "b-k", "only")] == [
        "a/k.cl", "b/k.cl", "only.cl"]
    shutil.copy(tmp_path / "report.json", tmp_path / "hush" / "old.json")
    reports_of(tmp_path, "show", shutil.copy(tmp_path / "report.json", tmp_path / "hush"),
               "--baseline", tmp_path / "hush" / "old.json")
    (theirs,) = save(tmp_path, theirs=report(device(
        result("barrier.basic", "violation"), info={"CL_DEVICE_VERSION": "OpenCL 1.2"})))
    (tmp_path / names[2]).with_name("own.h").write_text("int d(void) { barrier(0); }\n")
    reports = reports_of(tmp_path, "show", theirs, "--for", files[0], "--for", files[2],
                         cwd=tmp_path)
    assert "made.h:1 needs cl_khr_fp64" in reports["json"]
    touches = json.loads(reports["json"])["devices"][0]["oddities"][-1]["touches"]
    assert [each["file"] for each in touches] == ["made.h", "only/own.h"]


def test_a_path_below_the_working_folder_stays_as_it_was_typed(tmp_path):
    (tmp_path / "src").mkdir()
    (tmp_path / "src/k.cl").write_text('#include "k.h"\nkernel void k() { wait(); }\n')
    (tmp_path / "src/k.h").write_text("void wait(void) { barrier(0); }\n")
    made = report_of("run", "src", "--icd", icd("oclgrind"), cwd=tmp_path)
    assert results_of(made)["file.k"]["file"] == "src/k.cl"
    (theirs,) = save(tmp_path, theirs=report(device(result("barrier.basic", "violation"))))
    (oddity,) = report_of("show", theirs, "--for", "src", cwd=tmp_path)["devices"][0]["oddities"]
    assert [each["file"] for each in oddity["touches"]] == ["src/k.h"]

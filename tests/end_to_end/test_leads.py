"""--for, and the table for a folder of many kernels."""

import os
import resource
import signal
import subprocess

import pytest

from harness import CLPROBE, ROOT, clprobe, failures_of, icd, report_of, results_of, unsanitized
from made_reports import device, report, result, save

HEADER = """\
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
float4 wave(float4 v) { return sin(v); }
float4 unused(float4 v) { return tanh(v); }
"""
KERNEL = """\
#include "common.h"
kernel void k(global float4* out, int n) {
  float4 v = wave(out[0]);
  v.x = sin(v.y); // tanh(v)
  for (int i = 1; i < n; i *= 2)
    SYNC;
  if (n > 2) v.x = 0;
  SYNC;
  printf("%d%%\\n", n);
}
"""
# PoCL 3.1 gets it wrong, unless it does not optimise.
SUM = """\
kernel void tree_sum(global int* out, global const int* in) {
  local int tile[8];
  size_t me = get_local_id(0);
  tile[me] = in[me];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (size_t stride = 1; stride < get_local_size(0); stride *= 2) {
    if (me % (2 * stride) == 0) tile[me] += tile[me + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (me == 0) *out = tile[0];
}
"""


@pytest.fixture
def saved(tmp_path):
    (tmp_path / "common.h").write_text(HEADER)
    (tmp_path / "k.cl").write_text(KERNEL)
    summaries = {"math.sin": "float2: sin((1, 2)) in lane 0"}
    ids = """barrier.control-flow.if events.legacy-wait math.sin math.tanh printf.percent
        printf.double algorithms.reduce.doubling build.option.fast-relaxed-math""".split()
    (path,) = save(tmp_path, made=report(device(
        *(result(id, "violation", impact="everyday", summary=summaries.get(id, id)) for id in ids),
        verdict="care")))
    return path


def test_an_oddity_touches_the_lines_that_hold_its_trigger(saved, tmp_path):
    made = report_of("show", saved, "--for", tmp_path, "--options", "-cl-fast-relaxed-math")
    touches = {oddity["id"]: [(each["file"].rpartition("/")[2], each["line"])
                              for each in oddity["touches"]]
               for oddity in made["devices"][0]["oddities"]}
    assert {id: places for id, places in touches.items() if places} == {
        "math.sin": [("common.h", 2)], "printf.percent": [("k.cl", 9)],
        "algorithms.reduce.doubling": [("k.cl", 6)],
        "build.option.fast-relaxed-math": [("k.cl", 1)]}


@pytest.mark.parametrize("format", ["table", "markdown", "html"])
def test_leads_come_first_and_are_worded_so(saved, tmp_path, format):
    page = clprobe("show", saved, "--for", tmp_path / "k.cl", "--format", format).stdout
    assert "is a lead" in " ".join(page.split())
    assert page.index("k.cl:6") < page.index("barrier.control-flow.if")


def test_each_probe_that_is_a_file_touches_that_file(tmp_path):
    files = {f"{path.parent.name}.{path.stem}": path for path in ROOT.glob("kernels/*/*.cl")
             if "\nsummary: " in path.read_text()}
    (path,) = save(tmp_path, made=report(device(*(result(id, "violation") for id in files))))
    made = report_of("show", path, *(word for file in files.values() for word in ("--for", file)))
    assert len(files) > 17
    assert [oddity["id"] for oddity in made["devices"][0]["oddities"] if not any(
        each["file"].endswith(files[oddity["id"]].name) for each in oddity["touches"])] == []


def test_a_probe_is_related_only_if_it_has_the_same_cure(tmp_path):
    test = ("[test]\nname: {}\nkernel_name: tree_sum\nglobal_size: 8\nlocal_size: 8\n"
            "arg_in: 1 buffer int[8] from 0\narg_out: 0 buffer int[1] {}\n")
    (tmp_path / "sum.cl").write_text(
        "/*!\n[config]\n" + test.format("right", 28) + test.format("mistaken", 29) + "!*/\n" + SUM)
    failures = failures_of(report_of("run", tmp_path, "--icd", icd("pocl")))
    assert "algorithms.reduce.doubling" in failures["file.sum.right"]["related"]
    assert "related" not in failures["file.sum.mistaken"]


def test_a_missing_path_is_named(saved):
    run = clprobe("show", saved, "--for", "no-such.cl")
    assert run.returncode == 2 and "no-such.cl" in run.stderr


def test_a_missing_header_is_named(saved, tmp_path):
    (tmp_path / "common.h").unlink()
    run = clprobe("show", saved, "--for", "k.cl", cwd=tmp_path)
    assert run.returncode == 0 and 'k.cl:1: --for cannot find the header "common.h"' in run.stderr


def test_files_of_one_name_are_told_apart(saved, tmp_path):
    for name, text in [("a/main.cl", 'kernel void a() { printf("%%"); }'),
                       ("b/main.cl", '#include "x/w.h"\n#include "y/w.h"\n'
                                     'kernel void b() { printf("%%"); X; Y; }'),
                       ("b/x/w.h", "#define X tanh(1.0f)"), ("b/y/w.h", "#define Y tanh(2.0f)")]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    table = clprobe("show", saved, "--for", tmp_path / "a", "--for", tmp_path / "b").stdout
    assert "May touch a/main.cl:1, b/main.cl:3." in table
    assert "May touch x/w.h:1, y/w.h:1." in table


@unsanitized
def test_a_macro_with_many_definitions_takes_little_memory(saved, tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (300 << 20, 300 << 20))

    (tmp_path / "many.cl").write_text("kernel void k(int n) {\n" + 4000 * (
        "#undef STEP\n#define STEP barrier(0)\nif (n) STEP;\n") + "}\n")
    made = report_of("show", saved, "--for", tmp_path / "many.cl", preexec_fn=limit)
    assert len(made["devices"][0]["oddities"][0]["touches"]) == 4000


def test_ctrl_c_ends_the_search(saved, tmp_path):
    os.mkfifo(tmp_path / "pipe.json")
    with subprocess.Popen([CLPROBE, "show", "pipe.json", "--for", "k.cl"], cwd=tmp_path,
                          stdout=subprocess.PIPE) as run:
        # It opens once clprobe has begun, and the search starts once it is closed.
        with open(tmp_path / "pipe.json", "w") as pipe:
            run.send_signal(signal.SIGINT)
            pipe.write(saved.read_text())
        assert (run.communicate()[0], run.returncode) == (b"", 130)


def test_a_folder_gets_a_summary_and_one_entry_for_each_cause(tmp_path):
    for i in range(6):
        (tmp_path / f"good{i}.cl").write_text("kernel void k(global int* x) { *x = 1; }\n")
    (tmp_path / "bad.cl").write_text("kernel void k(global int* x) {\n  *x = y;\n}\n")
    saved = tmp_path / "report.json"
    made = report_of("run", tmp_path, "--icd", icd("rusticl"), "-o", saved)
    assert failures_of(made)["file.bad"]["summary"].startswith("bad.cl:2:")
    assert results_of(made)["file.good0"]["reason"] == "built, not launched"
    assert [len(each["probes"]) for each in made["devices"][0]["oddities"]] == [1, 6]
    table = clprobe("show", saved).stdout
    assert "files built, not launched: 6" in table and len(table.splitlines()) < 45
    assert "kernel k" in clprobe("show", saved, "--all").stdout

"""A race or a stray access in a probe's own kernel would blame a driver wrongly."""

import re

from harness import clprobe, icd, report_of, results_of, slow, valid_report

CHECKS = {"OCLGRIND_DATA_RACES": 1, "OCLGRIND_UNINITIALIZED": 1}
# The space leaves out Oclgrind's own failures, which name its file Uninitialized.cpp.
COMPLAINT = re.compile(
    "data race|Invalid (read|write|memory)|[Uu]ninitialized |divergence|Unaligned"
)
# Oclgrind loses track of these initialised values: a double4 from a filled buffer that goes to
# vstore_half4, a vector built lane by lane, and a buffer in the host's own memory.
FALSE_ALARMS = re.compile("vstore_half.*double|language.swizzle.write|host-pointer|fork.parent")
CANNOT_RUN = "OCLGRIND FATAL ERROR"


def complaints_in(report):
    return {id: found.group() for id, result in results_of(report).items()
            if (found := COMPLAINT.search(result.get("log", "")))
            and CANNOT_RUN not in result["log"]}


@slow
def test_oclgrind_has_no_complaint():
    # Oclgrind hangs in that probe, whose kernel others run too. Litmus tests race on purpose.
    report = report_of("--icd", icd("oclgrind"), "--keep-logs", "--no-confirm", "--timeout", 120,
                       "--skip", "events.user.flush,ordering", env=CHECKS)
    complaints = complaints_in(report).items()
    assert {id: words for id, words in complaints
            if not FALSE_ALARMS.search(id) or "ninitialized" not in words} == {}


def test_oclgrind_would_complain(tmp_path):
    (tmp_path / "racy.cl").write_text("""/*!
[config]
kernel_name: racy
global_size: 4 0 0
[test]
arg_out: 0 buffer int[1] 3
!*/
kernel void racy(global int* out) { *out = get_global_id(0); }
""")
    run = clprobe("run", tmp_path / "racy.cl", "--icd", icd("oclgrind"), "--keep-logs",
                  "--format", "json", env=CHECKS)
    assert "data race" in complaints_in(valid_report(run.stdout)).values()

"""A race or a stray access in a probe's own kernel would blame a driver wrongly."""

import re

from harness import clprobe, icd, report_of, results_of, valid_report

CHECKS = {"OCLGRIND_DATA_RACES": 1, "OCLGRIND_UNINITIALIZED": 1}
# The space leaves out Oclgrind's own failures, which name its file Uninitialized.cpp.
COMPLAINT = re.compile(
    "data race|Invalid (read|write|memory)|[Uu]ninitialized |divergence|Unaligned"
)
# Oclgrind reports vstore_half4 of a double4 that comes straight from a filled buffer.
FALSE_ALARMS = {"math.vstore_half.double", "math.vstore_half.modes.double"}
CANNOT_RUN = "OCLGRIND FATAL ERROR"


def complaints_in(report):
    return {id: found.group() for id, result in results_of(report).items()
            if (found := COMPLAINT.search(result.get("log", "")))
            and CANNOT_RUN not in result["log"]}


def test_oclgrind_has_no_complaint():
    report = report_of("--icd", icd("oclgrind"), "--keep-logs", "--no-confirm", "--timeout", 120,
                       env=CHECKS)
    assert complaints_in(report).keys() - FALSE_ALARMS == set()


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

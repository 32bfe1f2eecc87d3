"""A probe that stays ok when what it observes is falsified checks nothing."""

import pytest

from harness import (FAILED, clprobe, faulty, faulty_report, gets_the_battery, results_of,
                     valid_report)

# Each leaves most calls alone, so a probe fails by its own expectations and not by accident.
CORRUPTIONS = ["corrupt-reads", "corrupt-output", "corrupt-errors", "corrupt-mappings",
               "corrupt-texts", "answers-of-zeros", "answers-of-ones", "corrupt-denormals",
               "corrupt-double-denormals", "corrupt-binaries", "stopped-timers",
               "completes-failed-events", "hides-devices-from-threads"]
# These observe only that a call succeeds. Their faults would fail any probe, so no other gets them.
REFUSALS = {"smoke.queue": "unavailable", "smoke.launch": "launches-nothing"}
GAVE_UP = "no group above the kernel's limit works"
# The faulty driver can wrap these. Each probe is tried on the first on which it passes.
WRAPPABLE = ["pocl", "rusticl", "oclgrind", "clover", "pocl-6.0", "intel"]


def survivors(ids, driver, fault):
    arguments, env = faulty(fault, wraps=driver)
    run = clprobe(*arguments, "--only", ",".join(ids), "--force", "--no-confirm",
                  "--format", "json", env=env)
    results = results_of(valid_report(run.stdout))
    # One that is skipped or blocked has not failed either, unless it only measures.
    return {id for id in ids if results[id]["outcome"] not in FAILED
            and not results[id].get("reason", "").startswith(GAVE_UP)}


def test_every_probe_can_fail(battery):
    tried, unfailing = set(), set()
    for driver in filter(gets_the_battery, WRAPPABLE):
        passing = {id for id, result in results_of(battery(driver)).items()
                   if result["outcome"] == "ok"}
        remaining = passing - tried
        tried |= passing
        for fault in CORRUPTIONS:
            remaining = remaining and survivors(remaining, driver, fault)
        unfailing |= remaining
    for id, fault in REFUSALS.items():
        unfailing = unfailing - {id} | survivors({id}, "pocl", fault)
    assert len(tried) >= 500
    assert not unfailing, " ".join(sorted(unfailing))


@pytest.mark.parametrize("fault, query", [
    ("answers-of-zeros", "CL_PROGRAM_NUM_KERNELS"),
    ("corrupt-texts", "CL_PROGRAM_KERNEL_NAMES"),
])
def test_a_false_answer_about_a_program_is_named(fault, query):
    id = "build.info.kernel-names"
    report = faulty_report(fault, "--only", id, "--force", "--no-confirm", status=3)
    assert query in results_of(report)[id]["summary"]

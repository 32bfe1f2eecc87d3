"""A quick run finds what the default run does, though it spares probes."""

import pytest

from harness import (WORKING_DRIVERS, facts_of, failures_of, faulty_report, icd, report_of,
                     results_of, slow)

EVERY = ["always", "flaky", "in-sequence"]


def everyday(report, repeatabilities=EVERY):
    return {id for id, result in failures_of(report).items()
            if result["impact"] == "everyday" and result["repeatability"] in repeatabilities}


def test_a_wrong_function_is_found_by_its_sample_and_a_right_one_is_spared():
    made = faulty_report("redefines-a-built-in", "--quick",
                         "--only", "*.hadd,*.clz,integer.or",
                         FAULTY_DRIVER_MACRO="hadd(a, b) rhadd(a, b)")
    assert everyday(made) == {"integer.hadd"}
    assert "integer.clz" not in results_of(made) and "integer.or" in results_of(made)


@slow
def test_a_function_that_is_wrong_only_on_four_lanes_is_found():
    macro = "abs(x) __builtin_choose_expr(vec_step(x) == 4, _cl_abs(~(x)), _cl_abs(x))"
    made = faulty_report("redefines-a-built-in", "--quick", "--only", "*.abs",
                         FAULTY_DRIVER_MACRO=macro)
    assert everyday(made) == {"integer.abs"}


@slow
@pytest.mark.parametrize("driver", WORKING_DRIVERS)
def test_every_everyday_fault_of_a_real_driver_is_found(battery, driver):
    whole, quick = battery(driver), report_of("--icd", icd(driver), "--quick")
    for one, other in ((whole, quick), (quick, whole)):
        # Whether a race shows depends on the load.
        assert {id for id in everyday(one, ["always"]) - everyday(other)
                if not id.startswith("threads.")} == set()
    assert {"ulp_sin", "max_group_size_with_barrier"} & set(facts_of(whole)) <= set(facts_of(quick))


@slow
@pytest.mark.parametrize("fault, areas", [
    ("outer-spaces", "build"),
    ("option-warnings", "build"),
    ("groups-of-one", "workgroup,barrier"),
    ("understates-limit", "workgroup"),
    ("barrier-limit", "barrier"),
    ("loses-barriers-until-unoptimised", "barrier"),
    ("no-get-local-size", "workitem"),
    ("printf-garbled", "printf"),
    ("printf-needs-arguments", "printf"),
    ("printf-binary-crash", "printf"),
    ("corrupt-binaries", "binary"),
    ("corrupt-mappings", "memory"),
    ("crashes-on-hadd", "*.hadd,*.rhadd,*.abs"),
    ("loses-launches-of-threads", "threads.launch"),
])
def test_every_staged_everyday_fault_is_found(fault, areas):
    whole, quick = (faulty_report(fault, "--only", areas, *choice) for choice in ([], ["--quick"]))
    assert everyday(whole) and everyday(quick)
    assert everyday(whole, ["always"]) <= everyday(quick)

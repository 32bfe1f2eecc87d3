"""The areas atomics, printf, args and svm, and the shapes of programs."""

import pytest

from harness import (WORKING_DRIVERS, facts_of, failures_of, faulty_report, icd, report_of,
                     results_of, steady_failures_of)

AREAS = ("atomics", "printf", "args", "svm")

POCL_FAULTS = {"atomics.expected-value.not-private", "printf.string-width", "printf.sign"}
FAULTS = {
    "pocl": POCL_FAULTS | {"printf.double"},
    "pocl-6.0": POCL_FAULTS
    | {"printf.double", "atomics.float-min-max.float-global", "args.local-size"},
    "pocl-7.1": POCL_FAULTS,
    "intel": {"printf.return-value", "printf.after-vector"},
    "oclgrind": {"printf.narrow.conversion"},
    "clover": {
        "atomics.counter",
        "args.struct.packed",
        "args.struct.array-indexed",
        "args.local.beside-array",
        "args.local-alignment",
    },
    "rusticl": {
        "atomics.float-compare-exchange.float",
        "printf.percent",
        "printf.vector.char",
        "printf.vector.short",
        "printf.vector.long",
        "printf.after-vector",
        "printf.excess-arguments",
        "args.struct.tail-padding",
        "args.struct.packed",
        "args.struct.array-indexed",
        "args.local-size",
    },
}
# PoCL's depends on the width of the CPU's registers, and Oclgrind's printf returns stray memory.
WIDE_VECTORS = {f"printf.vector.{type}" for type in ("int", "long", "double")}
POSSIBLE_FAULTS = {
    "pocl": WIDE_VECTORS,
    "pocl-6.0": WIDE_VECTORS,
    "oclgrind": {"printf.return-value"},
}


@pytest.mark.parametrize("driver", WORKING_DRIVERS)
def test_the_known_faults_are_found_and_no_others(battery, driver):
    found = {id for id in steady_failures_of(battery(driver)) if id.split(".")[0] in AREAS}
    assert found - POSSIBLE_FAULTS.get(driver, set()) == FAULTS[driver]


@pytest.mark.parametrize(
    "driver, probe, expected, observed",
    [
        ("pocl", "printf.double", "0.333333333333333", "0.333333343267441"),
        ("rusticl", "printf.percent", "<100%>", "<100%%>"),
        ("intel", "printf.return-value", "0", "15"),
    ],
)
def test_both_values_are_reported(battery, driver, probe, expected, observed):
    result = results_of(battery(driver))[probe]
    assert result["severity"] == "violation"
    assert expected in result["expected"]
    assert observed in result["observed"]


def test_an_abort_on_every_atomic_is_one_failure(battery):
    results = results_of(battery("clover"))
    atomics = {id: result for id, result in results.items() if id.startswith("atomics.")}
    assert atomics.pop("atomics.counter")["outcome"] == "crashed"
    assert {result["outcome"] for result in atomics.values()} == {"blocked", "skipped"}


@pytest.mark.parametrize(
    "driver, atomics32, atomics64, printf, float_atomic_add",
    [
        ("pocl", True, True, True, "compare-exchange"),
        ("pocl-7.1", True, True, True, "native"),
        ("intel", True, True, True, "native"),
        ("rusticl", True, False, True, "compare-exchange"),
        ("clover", False, False, False, None),
    ],
)
def test_facts(battery, driver, atomics32, atomics64, printf, float_atomic_add):
    facts = facts_of(battery(driver))
    assert facts["atomics32"] == atomics32
    assert facts["atomics64"] == atomics64
    assert facts["printf"] == printf
    assert facts.get("float_atomic_add") == float_atomic_add


def test_refusing_to_increment_a_float_is_no_oddity(battery):
    assert results_of(battery("pocl"))["atomics.float-increment"]["outcome"] == "ok"


def test_shared_memory_is_probed_only_where_it_is_claimed(battery):
    assert results_of(battery("pocl"))["svm.stored-pointers"]["outcome"] == "ok"
    assert results_of(battery("oclgrind"))["svm.coarse"]["outcome"] == "skipped"


@pytest.mark.parametrize("driver", WORKING_DRIVERS)
def test_a_long_switch_names_the_first_case_that_is_lost(battery, driver):
    result = results_of(battery(driver))["limits.switch-cases"]
    first_lost = {"clover": 39, "rusticl": 79}.get(driver)
    if first_lost is None:
        assert result["outcome"] == "ok"
    else:
        assert result["severity"] == "violation"
        assert result["summary"].startswith(f"case {first_lost} of")


def test_a_kernel_that_is_still_to_be_filled_in_spoils_no_shared_program():
    report = report_of("--icd", icd("pocl-7.1"), "--only", "subgroups.required-size", "--keep-logs")
    results = results_of(report)
    assert results["subgroups.required-size"]["outcome"] == "ok"
    assert "error" not in results["subgroups.basic"].get("log", "")


def staged(fault):
    probes = "printf.string-literal,printf.long-run,printf.from-binary,printf.work-items"
    return faulty_report(fault, "--only", probes)


def test_garbled_printing_names_the_first_wrong_call():
    failures = failures_of(staged("printf-garbled"))
    assert set(failures) == {"printf.long-run"}
    assert "call 256:" in failures["printf.long-run"]["summary"]


def test_a_format_without_arguments_is_told_from_one_with():
    report = staged("printf-needs-arguments")
    assert set(failures_of(report)) == {"printf.string-literal"}
    assert results_of(report)["printf.string-argument"]["outcome"] == "ok"
    assert facts_of(report)["printf"] is False


def test_a_crash_after_reloading_is_one_oddity_in_either_process():
    report = staged("printf-binary-crash")
    (oddity,) = report["devices"][0]["oddities"]
    assert oddity["probes"] == ["printf.from-binary", "printf.from-binary.new-process"]
    assert "binaries" in oddity["advice"]


def test_a_driver_that_prints_is_not_blamed():
    outcomes = {result["outcome"] for result in results_of(staged("prints")).values()}
    assert outcomes == {"ok"}

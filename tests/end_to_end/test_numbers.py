"""The integer and math areas, on real drivers."""

import pytest

from harness import WORKING_DRIVERS, facts_of, failures_of, results_of

POCL = ["pocl", "pocl-6.0", "pocl-7.1"]

# Each probe, the drivers that it must find at fault, and words that its summary must hold.
FAULTS = [
    ("integer.mad_sat", ["intel"], "mad_sat(2, 0, -1) in lane 1: expected -1, got 2147483647"),
    ("integer.mad_sat", ["oclgrind"], "mad_sat(2, -1, 0): expected -2"),
    ("integer.constant-distance", POCL, "expected 2147483649"),
    ("integer.halved-abs", POCL, "expected -1073741824"),
    ("integer.narrowed-sum", ["rusticl"], "expected 0, got 9223372036854775807"),
    ("integer.saturated-zero", ["rusticl"], "expected 0, got 1"),
    ("integer.widened-lane", ["rusticl"], "expected 0, got 2"),
    ("integer.min", ["oclgrind"], "in lane"),
    ("math.convert-sat-nan", ["clover", "rusticl", "oclgrind", "intel"], "_sat("),
    ("math.sinpi", POCL, "sinpi(1): expected +0, got -0"),
    ("math.sin", POCL, "in lane"),
    ("math.algebra", ["rusticl"], "expected NaN"),
    ("math.to-integer.modes", ["oclgrind"], "_rtp"),
    ("math.length.half", ["intel"], "length(-"),
]


@pytest.mark.parametrize(
    "probe, driver, words",
    [(probe, driver, words) for probe, drivers, words in FAULTS for driver in drivers],
)
def test_a_known_fault_is_found(battery, probe, driver, words):
    result = results_of(battery(driver))[probe]
    # A NaN must saturate to 0 only from OpenCL 3.1 on.
    severity = "hazard" if probe == "math.convert-sat-nan" and driver != "intel" else "violation"
    assert (result["outcome"], result["severity"]) == ("odd", severity)
    assert words in result["summary"]


def test_a_miscompiled_choice_of_chars_is_found(battery):
    """It crashes or writes out of bounds, by the width of the processor's vectors."""
    assert results_of(battery("rusticl"))["integer.chosen-char"]["severity"] == "violation"


@pytest.mark.parametrize("driver", WORKING_DRIVERS)
def test_what_works_is_not_blamed(battery, driver):
    results = results_of(battery(driver))
    for probe in ["integer.add", "integer.rotate", "integer.mul_hi", "math.multiply", "math.exp"]:
        assert results[probe]["outcome"] == "ok", probe


@pytest.mark.parametrize("driver", POCL)
def test_a_correct_mad_sat_and_saturation_pass(battery, driver):
    results = results_of(battery(driver))
    assert results["integer.mad_sat"]["outcome"] == "ok"
    assert results["math.convert-sat-nan"]["outcome"] == "ok"


def test_one_mistake_in_several_functions_and_types_is_one_oddity(battery):
    (device,) = battery("pocl")["devices"]
    (oddity,) = [each for each in device["oddities"] if "math.sinpi" in each["probes"]]
    assert {"math.cospi", "math.tanpi", "math.half-turns.double"} <= set(oddity["probes"])
    assert {"math.fract", "math.arcs.double"} <= set(oddity["probes"])
    assert "math.tanh" not in oddity["probes"]


def test_missing_functions_are_one_oddity(battery):
    (device,) = battery("intel")["devices"]
    (oddity,) = [each for each in device["oddities"] if "math.parts.half" in each["probes"]]
    assert "math.dot.half" in oddity["probes"]


def test_a_function_that_is_wrong_anyway_is_not_blamed_on_denormals(battery):
    failures = failures_of(battery("oclgrind"))
    assert "math.remquo" in failures
    assert "math.denormals.pointers" not in failures


def test_a_char_that_branches_corrupt_is_not_blamed_on_its_conversion_to_float(battery):
    assert results_of(battery("rusticl"))["math.from-integer"]["outcome"] == "ok"


def test_the_log_names_every_wrong_function_of_a_group(battery):
    log = results_of(battery("pocl"))["math.half-turns.double"]["log"]
    assert all(name in log for name in ["sinpi(", "cospi(", "tanpi("])


@pytest.mark.parametrize(
    "driver, fp64, fp16", [("pocl", True, False), ("rusticl", False, False), ("intel", True, True)]
)
def test_the_optional_types_are_facts(battery, driver, fp64, fp16):
    facts = facts_of(battery(driver))
    assert (facts["fp64"], facts["fp16"]) == (fp64, fp16)


def test_errors_are_measured(battery):
    # Oclgrind rounds its host's double result, so no error can exceed half an ulp by much.
    simulated = facts_of(battery("oclgrind"))
    assert 0.4 < simulated["ulp_exp"] < 0.52
    assert simulated["denormals"] is True
    intel = facts_of(battery("intel"))
    assert intel["ulp_sin"] <= 4 < intel["ulp_native_sin"]


@pytest.mark.parametrize("driver, fact, oddity", [
    ("pocl-7.1", "ulp_sin", "math.sin"), ("rusticl", "ulp_tgamma", "math.tgamma"),
    ("pocl", "printf", "printf.double"), ("pocl", "fp64", "printf.double"),
])
def test_a_fact_names_the_oddities_that_limit_it(battery, driver, fact, oddity):
    (device,) = battery(driver)["devices"]
    (lead,) = [one["id"] for one in device["oddities"] if oddity in one["probes"]]
    assert lead in device["facts_limited_by"][fact]
    assert "ulp_sqrt" in set(device["facts"]) - set(device["facts_limited_by"])


def test_a_fact_says_no_more_than_is_so(battery):
    facts = facts_of(battery("rusticl"))
    assert "ulp_tgamma" not in facts  # which gives an infinity for a tiny result
    assert facts["denormals"] is False


def test_a_wrong_edge_case_links_to_the_rule_for_edge_cases(battery):
    failures = failures_of(battery("pocl-7.1"))
    assert failures["math.tanh"]["spec"].endswith("#edge-case-behavior")
    assert failures["math.sin"]["spec"].endswith("#relative-error-as-ulps")

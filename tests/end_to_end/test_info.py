"""`clprobe info`, with clinfo as the reference."""

import re
import subprocess

import pytest

from harness import WORKING_DRIVERS, clprobe, environment, failures_of, faulty, icd, report_of

LEFT_OUT = {"CL_DEVICE_UUID_KHR", "CL_DRIVER_UUID_KHR", "CL_DEVICE_LUID_KHR"}
# PoCL works these out from the memory that is free at the moment.
VOLATILE = {"CL_DEVICE_GLOBAL_MEM_SIZE"}
# Bits that clinfo prints otherwise: one is newer than it, and one it shows for floats only.
CLINFO_SPELLINGS = {
    "CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR": {
        "CL_COMMAND_BUFFER_CAPABILITY_MULTIPLE_QUEUE_KHR": "0x10"
    },
    "CL_DEVICE_DOUBLE_FP_CONFIG": {"CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT": "CL_NONE"},
}


def clinfo_properties(driver):
    run = subprocess.run(
        ["clinfo", "--raw"],
        env=environment(OCL_ICD_VENDORS=icd(driver).resolve(), OCL_ICD_FILENAMES=None),
        capture_output=True,
        encoding="utf-8",
    )
    row = r"^(?:\[.*?\])? +(CL_(?:DEVICE|DRIVER|PLATFORM)_\w+) *(.*)$"
    return {name: value.strip() for name, value in re.findall(row, run.stdout, re.M)}


def packed(version):
    major, minor, patch = map(int, version.split("."))
    return f"{major << 22 | minor << 12 | patch:#x}".replace("0x0", "0")


def as_clinfo_prints(name, value):
    if isinstance(value, bool):
        return "CL_TRUE" if value else "CL_FALSE"
    if isinstance(value, dict):
        return f"{value['name']}:{packed(value['version'])}"
    if isinstance(value, list):
        separator = " | " if value and isinstance(value[0], str) else " "
        return separator.join(as_clinfo_prints(name, item) for item in value)
    if "NUMERIC_VERSION" in name:
        return packed(value)
    return CLINFO_SPELLINGS.get(name, {}).get(value, str(value).strip())


def normalised(printed):
    if re.fullmatch(r"0x[0-9a-f]+", printed):
        return [str(int(printed, 16))]
    return sorted(set(printed.split(" | ")) - {"", "CL_NONE"})


@pytest.mark.parametrize("driver", WORKING_DRIVERS + ["pocl-1.3"])
def test_info_agrees_with_clinfo(driver):
    theirs = clinfo_properties(driver)
    report = report_of("info", "--icd", icd(driver))
    ours = {**report["drivers"][0]["platforms"][0]["info"], **report["devices"][0]["info"]}

    assert len(theirs) > 60
    assert set(theirs) - set(ours) == LEFT_OUT & set(theirs)
    differences = {
        name: (ours[name], theirs[name])
        for name in set(theirs) - LEFT_OUT - VOLATILE
        if normalised(as_clinfo_prints(name, ours[name])) != normalised(theirs[name])
    }
    assert differences == {}
    for name in VOLATILE:
        assert ours[name] == pytest.approx(int(theirs[name]), rel=0.25)


def test_the_table_gives_units_and_fits_80_columns():
    table = clprobe("info", "--icd", icd("oclgrind")).stdout
    assert re.search(r"CL_DEVICE_LOCAL_MEM_SIZE +32768 \(32 KiB\)\n", table)
    assert re.search(r"CL_DEVICE_MEM_BASE_ADDR_ALIGN +1024 bits\n", table)
    assert "CL_DEVICE_SVM_CAPABILITIES" not in table  # of OpenCL 2.0
    assert max(map(len, table.splitlines())) <= 80


@pytest.mark.parametrize(
    "typed, names",
    [
        ("CL_DEVICE_MAX_WORK_GROUP_SIZE", ["CL_DEVICE_MAX_WORK_GROUP_SIZE"]),
        ("max-work-group-size,type", ["CL_DEVICE_TYPE", "CL_DEVICE_MAX_WORK_GROUP_SIZE"]),
        ("image2d", ["CL_DEVICE_IMAGE2D_MAX_WIDTH", "CL_DEVICE_IMAGE2D_MAX_HEIGHT"]),
    ],
)
def test_prop_chooses_properties(typed, names):
    report = report_of("info", "--icd", icd("pocl"), "--prop", typed)
    assert report["devices"][0]["info"].keys() == set(names)


def test_a_query_that_crashes_costs_that_property_alone():
    driver, env = faulty("crash-at-one-query")
    report = report_of("info", *driver, env=env)
    whole = report_of("info", "--icd", icd("pocl"))["devices"][0]["info"]
    assert whole.keys() - report["devices"][0]["info"].keys() == {"CL_DEVICE_MAX_CLOCK_FREQUENCY"}
    (crash,) = [check for check in report["setup"] if check["outcome"] == "crashed"]
    assert crash["id"] == "setup.query" and "CL_DEVICE_MAX_CLOCK_FREQUENCY" in crash["summary"]


def test_a_misspelt_property_is_refused_with_a_guess():
    run = clprobe("info", "--prop", "CL_DEVICE_LOCAL_MEM_SIEZ")
    assert run.returncode == 2
    assert "did you mean CL_DEVICE_LOCAL_MEM_SIZE?" in run.stderr


@pytest.mark.parametrize("driver, odd", [
    ("pocl", {"info.answer-sizes", "info.feature.all-devices-scope"}),
    ("pocl-7.1", {"info.answer-sizes"}),
    ("oclgrind", {"info.printf-buffer"}),
    ("clover", set()),
    ("rusticl", set()),
    ("intel", set()),
])
def test_claims_that_contradict_the_specification(battery, driver, odd):
    failures = failures_of(battery(driver))
    assert odd == {id for id, result in failures.items()
                   if id.startswith("info.") and result["severity"] != "note"}

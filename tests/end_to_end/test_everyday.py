"""The areas algorithms, threads, host, ordering and devices, on real drivers and staged faults."""

import pytest

from harness import (WORKING_DRIVERS, failures_of, faulty_report, icd, report_of,
                     results_of, slow)

AREAS = ("algorithms", "threads", "host", "ordering", "devices")

POCL = """algorithms.uneven-loop algorithms.halt threads.first-call host.signals.handlers
    host.signals.children-ignored host.fork.after-listing devices.parts """
FAULTS = {
    "pocl": POCL + "algorithms.reduce",
    "pocl-6.0": POCL + "algorithms.reduce",
    "pocl-7.1": POCL + """algorithms.reduce algorithms.maximum algorithms.permute
        algorithms.in-place algorithms.guard""",
    "intel": "algorithms.butterfly algorithms.bounds host.signals.handlers",
    "rusticl": "algorithms.uneven-loop host.fork.after-listing",
    "clover": "algorithms.uneven-loop",
    "oclgrind": "threads.references threads.launch host.floating-point.ignored",
}


def subject_of(id):
    return id if id.startswith("host.") else ".".join(id.split(".")[:2])


@pytest.mark.parametrize("driver", WORKING_DRIVERS)
def test_the_known_faults_are_found_and_no_others(battery, driver):
    failures = {id: result for id, result in failures_of(battery(driver)).items()
                if id.split(".")[0] in AREAS}
    steady = {subject_of(id) for id, result in failures.items()
              if result["repeatability"] == "always"}
    # A race need not show in every run.
    races = {subject for subject in FAULTS[driver].split() if subject.startswith("threads.")}
    assert steady | races == set(FAULTS[driver].split())


def test_memory_that_a_driver_frees_late_is_no_leak():
    report = report_of("--icd", icd("rusticl"), "--only", "host.growth.queues")
    assert results_of(report)["host.growth.queues"]["outcome"] == "ok"


def test_failing_spellings_are_one_oddity_that_names_its_trigger_and_a_way_out(battery):
    (oddity,) = [each for each in battery("pocl")["devices"][0]["oddities"]
                 if each["id"].startswith("algorithms.reduce.")]
    assert len(oddity["probes"]) > 1
    fault = results_of(battery("pocl"))[oddity["id"]]["fault"]
    assert "get_local_size and a stride that doubles" in fault
    assert (oddity["impact"], oddity["advice_tested"]) == ("everyday", True)
    assert "the bound as an argument" in oddity["advice"]


@pytest.mark.parametrize("fault, id, words", [
    ("changes-rounding", "host.floating-point.kept", "other rounding"),
    ("changes-locale", "host.locale.kept", "C.UTF-8"),
    ("changes-folder", "host.folder", "the working folder"),
    ("leaves-files-open", "host.descriptors", "/dev/zero"),
    ("spins", "host.idle", "of a core"),
    ("leaks", "host.growth.buffers", "bytes behind"),
    ("leaks", "host.growth.kernels", "bytes behind"),
    ("loses-retains-of-threads", "threads.references", "CL_MEM_REFERENCE_COUNT"),
    ("loses-launches-of-threads", "threads.launch.own-queues", "of 40 rounds"),
    ("publishes-flags-early", "ordering.message.release-acquire.group", "a flag came before"),
])
def test_a_staged_fault_is_named(fault, id, words):
    failures = failures_of(faulty_report(fault, "--only", id, "--no-confirm"))
    assert words in failures[id]["summary"]
    assert failures[id]["severity"] == ("hazard" if id.startswith("host.") else "violation")


def test_two_devices_share_a_context():
    report = report_of("--icd", icd("pocl"), "--device", 1, "--only", "devices.pair",
                       env={"POCL_DEVICES": "pthread pthread"})
    pair = {id: result["outcome"] for id, result in results_of(report).items()
            if id.startswith("devices.")}
    assert len(pair) >= 5
    assert pair == dict.fromkeys(pair, "ok")


def test_another_model_of_the_same_type_is_no_twin():
    report = report_of("--icd", icd("pocl"), "--device", 1, "--only", "devices.pair.launch",
                       env={"POCL_DEVICES": "pthread basic"})
    assert "no other device of this model" in results_of(report)["devices.pair.launch"]["reason"]


@slow
@pytest.mark.parametrize("driver", ["pocl", "intel"])
def test_races_do_not_fail_a_baseline(driver, tmp_path):
    choice = ["--icd", icd(driver), "--only", "threads,ordering"]
    report_of(*choice, "-o", tmp_path / "first.json")
    for _ in range(3):
        report_of(*choice, "--baseline", tmp_path / "first.json")

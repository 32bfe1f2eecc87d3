"""The areas language, memory, events, errors and images, on real drivers and with staged faults."""

import subprocess
from pathlib import Path

import pytest

from harness import WORKING_DRIVERS, failures_of, icd, report_of, results_of, steady_failures_of

AREAS = ("language", "memory", "events", "errors", "images")

# Clang crashes on it, and every one of these drivers compiles with Clang.
EVERYWHERE = "language.swizzle.half-of-three"
POCL = """events.legacy-wait events.callback.failure errors.create.image-format
    errors.create.image-size images.read.fewer-channels images.sampler.opaque-border
    events.failure.callback events.failure.earlier.write images.fill images.fill.unorm
    images.fill.snorm images.fill.fewer-channels images.fill.other-orders """
OLDER_POCL = POCL + """memory.sub-buffer.rect-copy images.write.fewer-channels
    events.inside-callback.release-user-event """
NEWER_POCL = "language.generic.conversion language.global-variable.pointer "
MESA = """language.private.constant-initializer language.constant.pointers
    language.call.struct-argument language.long-loop.single language.long-loop.nested
    events.callback.failure errors.create.sub-buffer-alignment """
INTEL_WITH_AVX_512 = "language.last-turn " if "avx512f" in Path("/proc/cpuinfo").read_text() else ""
FAULTS = {
    "pocl": OLDER_POCL + "images.read-type.1d-array images.read-type.2d-array",
    "pocl-6.0": OLDER_POCL + NEWER_POCL,
    "pocl-7.1": POCL + NEWER_POCL + "language.uneven-doubling",
    "intel": INTEL_WITH_AVX_512 + """language.generic.conversion memory.info.sub-buffer
        events.user.failure errors.bounds.rect events.failure.earlier.write""",
    "clover": MESA + """language.private.initializer language.pointer.integer language.vload.int
        language.vstore.int language.async-copy.to-local language.async-copy.to-global
        memory.rect.within events.user.arguments errors.transfer.unmap errors.launch.required-group
        images.create.copy images.create.host-pointer images.copy.to-buffer
        images.read.unorm images.write.unorm events.failure.earlier.write
        events.failure.callback""",
    "rusticl": MESA + """events.legacy-wait events.profiling.rate errors.event.not-profiled
        images.map images.sampler.constant-first events.failure.callback
        events.inside-callback.set-user-event events.inside-callback.enqueue
        language.previous-value""",
    "oclgrind": """language.vector-compare.integer language.vector-compare.float
        language.vector-compare.long language.vector-compare.logic language.constant.pointers
        language.pointer.restrict language.switch.fall-through events.marker.current
        events.marker.legacy events.user.flush events.callback.late images.create.copy
        images.create.host-pointer errors.create.huge errors.create.flags
        errors.create.sub-buffer-alignment errors.create.sub-buffer-access
        errors.create.image-format errors.create.image-size errors.create.queue-property
        errors.create.context-property errors.bounds.image errors.transfer.pitch
        errors.transfer.pattern errors.transfer.unmap errors.context.buffer errors.context.kernel
        errors.context.event errors.program.null-string errors.program.unbuilt
        errors.program.in-use errors.argument.null errors.event.missing-list errors.event.null
        errors.event.not-profiled events.failure.earlier.blocking
        events.inside-callback.set-user-event events.inside-callback.release-user-event
        images.fill.saturation-normalized language.counter-sum""",
}


def oddity_of(report, id):
    (oddity,) = [each for each in report["devices"][0]["oddities"] if id in each["probes"]]
    return oddity


@pytest.mark.parametrize("driver", WORKING_DRIVERS)
def test_the_known_faults_are_found_and_no_others(battery, driver):
    found = {id for id in steady_failures_of(battery(driver)) if id.split(".")[0] in AREAS}
    assert found == {EVERYWHERE, *FAULTS[driver].split()}


@pytest.mark.parametrize("driver", WORKING_DRIVERS)
def test_the_fact_says_whether_kernels_can_use_images(battery, driver):
    assert battery(driver)["devices"][0]["facts"]["images"] == (driver != "clover")


@pytest.mark.parametrize("driver", ["clover", "rusticl"])
def test_a_cap_on_loops_is_one_oddity(battery, driver):
    result = results_of(battery(driver))["language.long-loop.single"]
    assert (result["expected"], result["observed"]) == ("100000", "65535")
    assert "language.long-loop.nested" in oddity_of(battery(driver), result["id"])["probes"]


def test_images_and_atomics_that_abort_alike_are_one_oddity(battery):
    together = oddity_of(battery("clover"), "atomics.counter")["probes"]
    assert {"images.read.unorm", "images.write.unorm", "language.vload.int"} <= set(together)
    assert results_of(battery("clover"))["images.sampler.repeat"]["outcome"] == "blocked"


def test_accepted_mistakes_are_one_oddity_and_other_codes_a_note(battery):
    report = battery("oclgrind")
    assert "errors.context.event" in oddity_of(report, "errors.create.flags")["probes"]
    assert oddity_of(report, "errors.program.unbuilt")["severity"] == "note"


def test_a_slow_timer_and_a_spinning_wait_are_found(tmp_path):
    loader = tmp_path / "loader.so"
    source = Path(__file__).with_name("mistiming_loader.c")
    subprocess.run(["cc", "-shared", "-fPIC", source, "-o", loader, "-lOpenCL", "-ldl"], check=True)
    failures = failures_of(report_of("--loader", loader, "--icd", icd("pocl"),
                                     "--only", "events.profiling,events.idle-wait"))
    assert {id: result["severity"] for id, result in failures.items()} == {
        "events.profiling.rate": "violation",
        "events.idle-wait.native-kernel": "note",
    }
    assert "runs at 0.02" in failures["events.profiling.rate"]["summary"]


def test_what_follows_a_terminated_command_is_only_a_hazard(battery):
    assert steady_failures_of(battery("intel"))["events.user.failure"]["severity"] == "hazard"

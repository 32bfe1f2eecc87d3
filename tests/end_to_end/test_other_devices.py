"""The ways of devices that we cannot run, as the faulty driver stages them."""

import subprocess

from harness import clprobe, environment, failures_of, faulty, faulty_report, results_of


def test_a_device_that_prints_only_through_a_callback(tmp_path):
    id = "printf.value"
    report = faulty_report("arm-printf", "--only", id)
    assert (failures_of(report), results_of(report)[id]["outcome"]) == ({}, "ok")
    driver, env = faulty("arm-printf")
    clprobe("repro", id, *driver, "-o", tmp_path / "print.c", env=env, check=True)
    subprocess.run(["cc", "-Wall", "-Werror", "print.c", "-lOpenCL"], cwd=tmp_path, check=True)
    subprocess.run([tmp_path / "a.out"], env=environment(**env, OCL_ICD_VENDORS=driver[1]),
                   check=True)


def test_the_embedded_profile_need_not_write_arrays_of_2d_images():
    id = "images.write-type.2d-array"
    report = faulty_report("embedded", "--only", id, "--skip", "images.write")
    assert "cles_khr_2d_image_array_writes" in results_of(report)[id]["reason"]


def test_the_embedded_profile_need_not_have_64_bit_integers():
    report = faulty_report("embedded", "--no-confirm", "--only",
                           "integer.*-lane,integer.*-zero,integer.*-sum")
    assert "64-bit integers" in results_of(report)["integer.narrowed-sum"]["reason"]
    assert [id for id, result in results_of(report).items() if "unsupported_" in str(result)] == []

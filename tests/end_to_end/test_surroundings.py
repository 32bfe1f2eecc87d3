"""A driver is not blamed for the home, the folder or the limits that clprobe is started with."""

import os
import resource
import tempfile
from pathlib import Path

import pytest

from harness import (
    WORKING_DRIVERS, clprobe, failures_of, icd, report_of, results_of, unsanitized, valid_report,
)
from ordinary_user import copy_clprobe_to, run_as_ordinary_user

POCLS = [driver for driver in WORKING_DRIVERS if driver.startswith("pocl")]
# These make clprobe capture output, and write a header.
PROBES = ["--only", "smoke,printf.string-literal,build.include.folder"]
CURE = 'export POCL_CACHE_DIR="$(mktemp -d)"'


@pytest.fixture
def at_home():
    """A function that runs clprobe in a read-only home, which has these folders."""
    with tempfile.TemporaryDirectory() as name:
        executable = copy_clprobe_to(name)
        home = Path(name, "home")

        def run(driver, *arguments, status=0, folders=".", after=":"):
            library = icd(driver).read_text().strip()
            if "/" in library and run_as_ordinary_user(["test", "-r", library]).returncode != 0:
                pytest.skip(f"an ordinary user cannot read {library}")
            (home / folders).mkdir(parents=True, exist_ok=True)
            for folder, _, _ in os.walk(home):
                os.chmod(folder, 0o555)
            # Mesa takes the home from the user's account, unless XDG_CACHE_HOME is set.
            env = {"HOME": home, "POCL_CACHE_DIR": None, "TMPDIR": Path(name, "tmp"),
                   "XDG_CACHE_HOME": None if driver in POCLS else home / ".cache"}
            env["TMPDIR"].mkdir(exist_ok=True)
            env["TMPDIR"].chmod(0o777)
            ended = run_as_ordinary_user(
                ["sh", "-c", after + '; exec "$@"', "sh", executable, *arguments,
                 "--icd", library, "--format", "json"], env=env, cwd=home)
            assert ended.returncode == status, ended.stderr
            return valid_report(ended.stdout)

        yield run


def assert_sound(report):
    assert not failures_of(report)
    assert results_of(report)["build.include.folder"]["outcome"] == "ok"


def assert_blames_the_cache(result):
    assert result["severity"] == "hazard"
    assert "PoCL cannot use its cache folder (~/.cache/pocl)" in result["summary"]
    assert result["advice"].endswith("\n" + CURE)


def setup_check(report, id):
    (check,) = [check for check in report["setup"] if check["id"] == id]
    return check


@pytest.mark.parametrize("driver", [driver for driver in WORKING_DRIVERS if driver not in POCLS])
def test_a_driver_that_needs_no_cache_is_probed_in_a_read_only_home(at_home, driver):
    assert_sound(at_home(driver, *PROBES))


@pytest.mark.parametrize("driver", POCLS)
def test_pocl_has_no_device_until_it_is_given_a_cache(at_home, driver):
    assert_blames_the_cache(setup_check(at_home(driver, *PROBES, status=3), "setup.devices"))
    assert_sound(at_home(driver, *PROBES, after=CURE))


@pytest.mark.parametrize("driver", POCLS)
def test_pocl_builds_nothing_in_a_cache_that_has_become_read_only(at_home, driver):
    report = at_home(driver, "doctor", status=1, folders=".cache/pocl/kcache")
    assert_blames_the_cache(setup_check(report, "setup.kernel"))
    (failure,) = failures_of(at_home(driver, *PROBES, status=3)).values()
    assert_blames_the_cache(failure)


def test_a_warm_cache_does_not_hide_that_the_linker_has_gone(tmp_path):
    pocl = "--icd", icd("pocl")
    with_linker = {"POCL_CACHE_DIR": tmp_path}
    without = {**with_linker, "PATH": tmp_path}
    assert not failures_of(report_of(*pocl, "--only", "smoke", env=with_linker))
    assert not failures_of(report_of(*pocl, "--only", "smoke", env=without))

    report = report_of(*pocl, "--only", "smoke,workitem.local-id", env=without, status=3)
    (failure,) = failures_of(report).values()
    assert failure["id"].startswith("smoke.") and "binutils" in failure["advice"]
    assert results_of(report)["workitem.local-id"]["outcome"] == "blocked"
    check = setup_check(report_of("doctor", *pocl, env=without, status=1), "setup.kernel")
    assert "binutils" in check["advice"]


@pytest.mark.parametrize("options", ["-include here/empty.h", "-Ihere -include empty.h"])
def test_a_drivers_options_may_have_relative_paths(tmp_path, options):
    (tmp_path / "here").mkdir()
    (tmp_path / "here" / "empty.h").touch()
    run = clprobe("--icd", icd("oclgrind"), "--only", "smoke.read-back",
                  env={"OCLGRIND_BUILD_OPTIONS": options}, cwd=tmp_path)
    assert run.returncode == 0, run.stdout


def test_a_driver_that_is_loaded_by_a_relative_path_finds_its_own_files(tmp_path):
    library = Path(icd("pocl-6.0").read_text().strip())
    (tmp_path / "pocl").symlink_to(library.parents[1])
    (tmp_path / "relative.icd").write_text(f"pocl/lib/{library.name}\n")
    run = clprobe("--icd", "relative.icd", "--only", "smoke.read-back",
                  env={"POCL_CACHE_DIR": tmp_path / "cache"}, cwd=tmp_path)
    assert run.returncode == 0, run.stdout


@unsanitized
def test_too_few_file_descriptors_are_not_blamed_on_the_loader():
    run = clprobe("list", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (8, 8)))
    assert run.returncode == 2 and "Too many open files" in run.stderr

import functools
import os
import shutil

import pytest

from harness import BUILD, gets_the_battery, icd, report_of

# On Clover this can hang through several time-outs. CLPROBE_TEST_ONLY='*' runs it too.
TOO_SLOW = {"clover": "build.bad-option.stray-word"}


@pytest.fixture(scope="session")
def battery():
    """A function from a driver's name to the report of a default run, which is made only once.

    While working on one area, set CLPROBE_TEST_ONLY to it, and select its tests. The reports stay
    in the build folder.
    """
    only = os.environ.get("CLPROBE_TEST_ONLY")

    @functools.cache
    def run(driver):
        if not only and not gets_the_battery(driver):
            pytest.skip(f"{driver} is not installed, or too slow for CI")
        choice = ["--skip", TOO_SLOW[driver]] if driver in TOO_SLOW else []
        return report_of("--icd", icd(driver), "-o", BUILD / f"battery-{driver}.json",
                         *(["--only", only] if only else choice))

    return run


@pytest.fixture
def without_oclgrind(tmp_path):
    """Variables with which clprobe does not find it. PoCL needs a linker."""
    (tmp_path / "ld").symlink_to(shutil.which("ld"))
    return {"PATH": tmp_path}

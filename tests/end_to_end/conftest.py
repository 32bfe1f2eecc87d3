import functools
import os

import pytest

from harness import icd, report_of


@pytest.fixture(scope="session")
def battery():
    """A function from a driver's name to the report of a default run, which is made only once.

    While working on one area, set CLPROBE_TEST_ONLY to it, and select its tests.
    """
    only = os.environ.get("CLPROBE_TEST_ONLY")

    @functools.cache
    def run(driver):
        return report_of("--icd", icd(driver), *(["--only", only] if only else []))

    return run

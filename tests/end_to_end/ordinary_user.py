"""Runs programs without root's right to read and write everything, whoever runs the tests."""

import os
import shutil
import subprocess
from pathlib import Path

from harness import CLPROBE, environment

NOBODY = 65534


def run_as_ordinary_user(command, env=None, **options):
    identity = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
    return subprocess.run(command, env=environment(**(env or {})), capture_output=True,
                          encoding="utf-8", **identity, **options)


def copy_clprobe_to(folder):
    """Other users may enter neither the checkout nor pytest's folders."""
    os.chmod(folder, 0o755)
    return Path(shutil.copy(CLPROBE, folder))

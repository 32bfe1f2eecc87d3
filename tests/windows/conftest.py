import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from harness import ROOT, environment, icd, valid_report
from wine import CL_HEADERS, on_drive


@pytest.fixture(scope="session")
def on_windows(tmp_path_factory):
    """A function that runs clprobe.exe, from a folder whose name is not ASCII."""
    folder = tmp_path_factory.mktemp("wine")
    (package,) = (ROOT / "build-windows").glob("clprobe-*.zip")
    zipfile.ZipFile(package).extractall(folder / "Загрузки")
    (executable,) = folder.glob("Загрузки/*/clprobe.exe")
    wine = {"WINEPREFIX": folder / "prefix", "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8",
            "WINEDLLOVERRIDES": "mscoree,mshtml=", "OCL_ICD_VENDORS": icd("pocl")}

    def run(*arguments, status=0, env=None, cwd=folder):
        # To a file, as Wine's services would hold a pipe open.
        with open(folder / "stdout", "wb") as stdout:
            ended = subprocess.run(["wine", executable, *map(str, arguments), "--format", "json"],
                                   env=environment(**{**wine, **(env or {})}), cwd=cwd,
                                   stdout=stdout, timeout=900)
        assert ended.returncode == status
        return valid_report((folder / "stdout").read_bytes())

    run.environment = environment(**wine)
    run.executable = executable
    yield run
    subprocess.run(["wineserver", "--wait"], env=environment(**wine))
    shutil.rmtree(folder)


@pytest.fixture(scope="session")
def drivers(tmp_path_factory):
    """The Windows paths of staged drivers, by name."""
    folder = tmp_path_factory.mktemp("drivers")
    options = {"sound": [], "icd2": ["-DICD2"], "crashing": ["-DCRASHES"]}
    for name, defines in options.items():
        subprocess.run(["x86_64-w64-mingw32-g++-posix", "-std=c++17", "-shared", "-static",
                        "-isystem", CL_HEADERS, *defines, "-o", folder / f"{name}.dll",
                        Path(__file__).with_name("forwarding_driver.cpp")], check=True)
    return {name: on_drive(folder / f"{name}.dll") for name in options}

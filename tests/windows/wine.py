"""What the tests under Wine share."""

import subprocess

from harness import ROOT

CL_HEADERS = ROOT / "build-windows" / "include"
WINES_LOADER = "/usr/lib/x86_64-linux-gnu/wine/x86_64-windows/opencl.dll"
VENDORS = r"HKLM\SOFTWARE\Khronos\OpenCL\Vendors"


def reg(on_windows, *arguments):
    subprocess.run(["wine", "reg", *arguments, "/f"], env=on_windows.environment, check=True,
                   stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def on_drive(path):
    return "Z:" + str(path).replace("/", "\\")

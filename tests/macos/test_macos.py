"""What can be told without a Mac, of the executables of scripts/build-macos.sh and of
reproducers."""

import re
import subprocess
from pathlib import Path

import pytest

from harness import ROOT, clprobe, environment, icd

BUILD = ROOT / "build-macos"
ZIG = BUILD / "compiler/bin/zig"
SYSTEM_SYMBOLS = BUILD / "compiler/lib/zig/libc/darwin/libSystem.tbd"
for_each_architecture = pytest.mark.parametrize("architecture", ["arm64", "x86_64"])


def output_of(*command, **options):
    return subprocess.check_output(command, encoding="utf-8", **options)


def dump(architecture, option):
    return output_of("llvm-objdump", "--macho", option, BUILD / architecture / "clprobe")


@for_each_architecture
def test_it_is_an_executable_for_macos_11(architecture):
    headers = dump(architecture, "--private-headers")
    assert re.search(rf" {architecture.upper()} .* EXECUTE .*NOUNDEFS.*TWOLEVEL", headers)
    assert re.search(r"platform macos\s+sdk \S+\s+minos 11\.0\n", headers)


def test_it_is_signed_as_apple_silicon_demands():
    assert "LC_CODE_SIGNATURE" in dump("arm64", "--private-headers")


@for_each_architecture
def test_it_needs_only_the_system_library(architecture):
    assert re.findall(r"\t(\S+)", dump(architecture, "--dylibs-used")) == [
        "/usr/lib/libSystem.B.dylib"]


@for_each_architecture
def test_the_system_library_has_every_import(architecture):
    """A weak one would be null on an older system, and none may be left to a search at run time."""
    lines = output_of("llvm-nm", "-m", "--undefined-only", BUILD / architecture / "clprobe")
    exported = set(re.findall(r"[\w$]+", SYSTEM_SYMBOLS.read_text()))
    assert "_dlopen" in lines
    for line in lines.splitlines():
        bound = re.fullmatch(r" *\(undefined\) external (\S+) \(from libSystem\)", line)
        assert bound and bound[1] in exported, line


@for_each_architecture
def test_references_come_from_the_systems_mathematics(architecture):
    """Zig has stand-ins, which compute long double with fewer digits."""
    suffix = "l" if architecture == "x86_64" else ""
    imports = output_of("llvm-nm", "--undefined-only", BUILD / architecture / "clprobe").split()
    assert {f"_{name}{suffix}" for name in ("sin", "cos", "exp", "log", "fmod")} <= set(imports)


@for_each_architecture
def test_a_driver_gets_none_of_its_templates(architecture):
    exports = dump(architecture, "--exports-trie")
    assert "__mh_execute_header" in exports and "__ZN" not in exports


@pytest.mark.parametrize("probe", ["build.include.nested", "printf.value", "math.vstore_half"])
def test_a_reproducer_for_apples_platform_needs_only_the_framework(probe, tmp_path):
    loader = tmp_path / "loader.so"
    output_of("cc", "-shared", "-fPIC", Path(__file__).with_name("apple_platform.c"), "-o", loader,
              "-Wl,--no-as-needed", "-lOpenCL", "-ldl")
    run = clprobe("repro", probe, "--loader", loader, "-o", tmp_path / "bug.c",
                  env={"OCL_ICD_VENDORS": icd("pocl")})
    assert run.returncode == 0, run.stderr
    source = (tmp_path / "bug.c").read_text()
    assert "-framework OpenCL" in source.replace("\n *", "") and "<CL/" not in source

    # Khronos's header for OpenCL 1.2 stands in for the framework's.
    (tmp_path / "CL").symlink_to("/usr/include/CL")
    (tmp_path / "OpenCL").mkdir()
    (tmp_path / "OpenCL/cl.h").write_text("#define CL_TARGET_OPENCL_VERSION 120\n"
                                          "#include <CL/cl.h>\n")
    cache = tmp_path / "cache"
    for target in "aarch64-macos.11.0", "x86_64-macos.11.0", "native":
        output_of(ZIG, "cc", "-target", target, "-fno-sanitize=undefined", "-Wall", "-Werror",
                  "-I.", "-c", "bug.c", "-o", "bug.o", cwd=tmp_path,
                  env=environment(ZIG_GLOBAL_CACHE_DIR=cache, ZIG_LOCAL_CACHE_DIR=cache))
    output_of("cc", "bug.o", loader, "-lOpenCL", cwd=tmp_path)
    assert output_of("./a.out", cwd=tmp_path,
                     env=environment(OCL_ICD_VENDORS=icd("pocl"))).endswith("ok\n")

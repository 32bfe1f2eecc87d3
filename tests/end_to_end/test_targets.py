"""`run --target`: on a mock compiler, and slowly on the real ones."""

import json
import os
import subprocess
import sys

import pytest

from harness import ICD_FOLDER, ROOT, clprobe, compiled, icd, report_of, slow, valid_report
from made_reports import DATA

KERNEL = "kernel void k(global float* out) { out[0] = 1; }\n"
COMPILERS = ICD_FOLDER.parent / "compilers" / "bin"
REAL = {"PATH": f"{COMPILERS}:{os.environ['PATH']}"}
real = pytest.mark.skipif(not COMPILERS.exists(), reason="run scripts/install-compilers.sh first")


def write(folder, files):
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / name).write_text(content)
    return folder


def launch(lines, source=KERNEL):
    return f"/*!\n[config]\nkernel_name: k\n{lines}\n!*/\n{source}"


def by_device(report):
    return [{one["id"]: one for one in device["results"]} for device in report["devices"]]


@pytest.fixture
def mock(tmp_path):
    code = (ROOT / "tests" / "end_to_end" / "mock_compiler.py").read_text()
    folder = write(tmp_path / "bin", dict.fromkeys(["clang", "ocloc"],
                                                   f"#!{sys.executable} -S\n{code}"))
    for program in folder.iterdir():
        program.chmod(0o755)
    return {"PATH": folder, "ROCM_PATH": folder, "MOCK_LOG": tmp_path / "log"}


def test_each_end_of_a_build_has_its_result(mock, tmp_path):
    files = write(tmp_path / "k", {
        "good.cl": KERNEL, "refused.cl": "REFUSE", "crash.cl": "CRASH", "spill.cl": "SPILL",
        "undefined.cl": "\nvoid nowhere(void);", "module.spv": "any", "own.bin": "any",
        "old.cl": launch("build_options: -cl-std=CL1.1"),
        "doubles.cl": launch("require_device_extensions: cl_khr_fp64"),
        "halves.cl": launch("require_device_extensions: cl_khr_fp16"),
        "large.cl": launch("[test]\nglobal_size: 512\nlocal_size: 512\n"
                           "arg_in: 0 buffer float[16384] NULL")})
    report = report_of("run", files, files / "module.spv", files / "own.bin", "--target",
                       "amd:gfx1030", "--fail-on", "hazard", env=mock, status=1)
    (results,) = by_device(report)
    assert {id[5:]: one["outcome"] for id, one in results.items() if id.count(".") == 1} == {
        "good": "ok", "refused": "odd", "crash": "crashed", "spill": "ok", "undefined": "odd",
        "module": "skipped", "own": "skipped", "old": "blocked", "doubles": "skipped",
        "halves": "ok", "large": "ok"}
    assert results["file.good"]["file"] == "good.cl" and str(files) not in json.dumps(report)
    assert results["file.good"]["observed"] == (
        "k: group limit 256, local 400 B, private 12 B, spills 0, sub-groups of 32")
    assert results["file.good.limits"]["outcome"] == "ok"
    assert results["file.refused"]["summary"].startswith("refused.cl:2:5: the build failed")
    assert results["file.refused.limits"]["blocked_by"] == "file.refused"
    assert results["file.undefined"]["summary"].startswith("undefined.cl:2: ")
    assert "SIGSEGV" in results["file.crash"]["summary"]
    assert "even an empty kernel" in results["file.old"]["reason"]
    assert results["file.spill.limits"]["severity"] == "note"
    assert results["file.large.limits"]["summary"] == (
        "k needs 65936 bytes of local memory, and the limit is 65536; "
        "k is launched in groups of 512 items, and the limit is 256")
    assert "secret" not in json.dumps(report)


def test_each_target_is_a_device_that_a_baseline_knows(mock, tmp_path):
    files = write(tmp_path / "k", {"a.cl": KERNEL})
    run = ["run", files, "--target", "intel:skl", "--target", "intel:dg2"]
    table = clprobe(*run, "-o", tmp_path / "old.json", env=mock).stdout
    assert "[2] intel:dg2 · Intel offline compiler 24.52 · OpenCL 3.0\n" in table
    assert "BUILT ONLY: the compiler takes 1 of 1 file" in table
    small, large = by_device(valid_report((tmp_path / "old.json").read_text()))
    assert large["file.a"]["observed"] == ("k: group limit unknown (requires 64x8x1), local 416 B, "
                                           "private 64 B, spills 0, sub-groups of 16")
    assert large["file.a.limits"]["outcome"] == "ok"
    assert "512 items, and the limit is 256" in small["file.a.limits"]["summary"]
    write(files, {"a.cl": "REFUSE"})
    assert clprobe(*run, "--baseline", tmp_path / "old.json", env=mock).returncode == 1


def test_a_launch_needs_its_kernel_and_the_group_that_it_requires(mock, tmp_path):
    files = write(tmp_path / "k", {
        "absent.cl": launch("[test]\nkernel_name: wide"),
        "other.cl": launch("[test]\nglobal_size: 32\nlocal_size: 32")})
    (results,) = by_device(report_of("run", files, "--target", "intel:dg2", env=mock))
    assert "wide is launched, and is not among" in results["file.absent.limits"]["summary"]
    assert "32 items, and requires 512" in results["file.other.limits"]["summary"]


def test_a_compiler_that_hangs_is_ended(mock, tmp_path):
    files = write(tmp_path / "k", {"hang.cl": "HANG"})
    (results,) = by_device(report_of("run", files, "--target", "intel:dg2", "--timeout", 2,
                                     env=mock))
    assert results["file.hang"]["outcome"] == "timeout"


def test_only_a_makers_own_options_reach_its_compiler(mock, tmp_path):
    files = write(tmp_path / "k", {"a.cl": KERNEL})
    run = clprobe("run", files, "--target", "amd:gfx803", "--options",
                  "-D TILE=8 -cl-nv-maxrregcount=32 -cl-mad-enable -fplugin=x.so", env=mock)
    assert "builds without -cl-nv-maxrregcount and -fplugin" in run.stderr
    given = mock["MOCK_LOG"].read_text()
    assert "#define TILE 8" in given and "-cl-mad-enable" in given
    assert "-D__OPENCL_VERSION__=120" in given
    assert "-cl-nv" not in given and "-fplugin" not in given


def test_a_target_without_a_compiler_is_named_and_the_others_are_built(mock, tmp_path):
    files = write(tmp_path / "k", {"a.cl": KERNEL})
    (mock["PATH"] / "ocloc").unlink()
    targets = ["intel:dg2", "amd:gfx9999", "amd:navi", "nvidia:sm_90", "intel:a,b", "amd:gfx1030"]
    run = clprobe("run", files, *(f"--target={one}" for one in targets), env=mock)
    assert run.returncode == 2 and "[1] amd:gfx1030" in run.stdout
    causes = ["intel-opencl-icd", "does not know gfx9999", "such as gfx1030", "amd:ARCH",
              "amd:ARCH"]
    lines = run.stderr.splitlines()
    assert len(lines) == len(causes) and all(map(str.__contains__, lines, causes)), lines
    (mock["PATH"] / "clang").unlink()
    for arguments, cause in [([files], "rocm-device-libs"), ([], "needs a file"),
                             ([files, "--device", "gpu"], "does not go with --device")]:
        run = clprobe("run", *arguments, "--target", "amd:gfx1030", env=mock)
        assert (run.returncode, run.stdout) == (2, "") and cause in run.stderr


def test_a_saved_launch_takes_the_targets_own_branches(mock, without_oclgrind, tmp_path):
    conditions = ["ifdef cl_khr_fp64", "elif defined(cl_khr_fp16) && __OPENCL_VERSION__ >= 120"]
    (tmp_path / "app.cl").write_text(
        "#{}\n#define real double\n#{}\n#define real half\n#endif\n".format(*conditions) +
        "kernel void k(global int* out, global int* in) { out[get_global_id(0)] = (real)in[1]; }")
    clprobe("watch", "--icd", icd("pocl"), "--save", tmp_path / "saved", "--",
            compiled("watched_program.c"), tmp_path / "app.cl", "chain", "k", env=without_oclgrind)
    assert "#if 1 " in (tmp_path / "saved" / "k.cl").read_text()
    report_of("run", tmp_path / "saved", "--target", "intel:dg2", env=mock)
    given = [line.strip() for line in mock["MOCK_LOG"].read_text().splitlines()]
    assert all(f"#{condition}" in given for condition in conditions), given


GUARDED = """\
#ifdef cl_khr_fp64
typedef double real;
#else
typedef float real;
#endif
kernel void k(global float* out) { out[0] = (real)out[1] * out[2]; }
"""
# Each builds with the real drivers' macros and extensions, and not with the compilers' defaults.
PORTABLE = {
    "guarded.cl": GUARDED,
    "macros.cl": "#if !__IMAGE_SUPPORT__ || __OPENCL_VERSION__ < 120 || __OPENCL_C_VERSION__ != 120"
                 "\n#error\n#endif\n" + KERNEL,
    "depth.cl": "kernel void k(read_only image2d_depth_t in, global float* out)"
                "{ out[0] = read_imagef(in, (int2)0); }",
    "makers.cl": "kernel void k(global uint* p) {\n#if defined cl_amd_media_ops\n"
                 "p[0] = amd_bitalign(p[1], p[2], 3u);\n#elif defined cl_intel_media_block_io\n"
                 "p[0] = intel_sub_group_shuffle(p[1], 0u);\n#else\n#error\n#endif\n}",
    "printing.cl": 'kernel void k(global int* p) { if (*p) *p = printf("%d", 1); printf("a"); }',
    "global.cl": launch("build_options: -cl-std=CL2.0", "static int zero; int one = 1;\n"
                        "kernel void k(global int* p) { *p = zero++ + one++; }"),
    "strict.cl": launch("build_options: -Werror -cl-fast-relaxed-math -cl-opt-disable"),
    "linked.program_test": "[config]\nprogram_source_file: main.cl\nbuild_options: -DAT=4\n"
                           "[unit]\nprogram_source_file: helper.cl\n",
    "main.cl": "float f(float, local float*);\nkernel void k(global float* out)"
               '{ local float t[64]; out[0] = f(out[AT], t); printf("%f", out[1]); }',
    "helper.cl": "float f(float v, local float* t) { t[get_local_id(0)] = v;"
                 "barrier(CLK_LOCAL_MEM_FENCE); return sin(t[3]); }",
}


@slow
@real
def test_the_real_compilers_refuse_only_what_their_drivers_do(tmp_path):
    files = write(tmp_path / "k", {
        **PORTABLE,
        "double.cl": "kernel void k(global float* p) {\n  double d = p[0]; p[1] = d;\n}",
        "undefined.cl": "int f(int);\nkernel void k(global int* p) { p[0] = f(p[1]); }"})
    subprocess.run(["spirv-as", "--target-env", "spv1.0", DATA / "watched.spvasm",
                    "-o", tmp_path / "module.spv"], check=True)
    amd, intel = by_device(report_of("run", files, tmp_path / "module.spv", "--target",
                                     "amd:gfx1030", "--target", "intel:dg2", env=REAL))
    for results, expected in [(amd, {"file.undefined": "odd", "file.module": "skipped"}),
                              (intel, {"file.undefined": "odd", "file.double": "odd"})]:
        assert {id: one["outcome"] for id, one in results.items()
                if id.count(".") == 1 and one["outcome"] != "ok"} == expected
        assert "local 256 B" in results["file.linked"]["observed"]
    assert intel["file.double"]["summary"].startswith("double.cl:2:3: ")


@slow
@real
@pytest.mark.parametrize("target", ["amd:gfx1030", "intel:dg2"])
def test_darktables_kernels_take_one_screen(target):
    kernels = "/usr/share/darktable/kernels"
    if not os.path.isdir(kernels):
        pytest.skip("darktable is not installed")
    run = clprobe("run", kernels, "--target", target, "--fail-on", "hazard", env=REAL)
    assert run.returncode == 0 and len(run.stdout.splitlines()) <= 24, run.stdout

"""`clprobe doctor` on broken set-ups, each staged in a temporary folder."""

import os
import shutil
import subprocess
import tempfile

import pytest

from harness import FAILED, ROOT, clprobe, environment, faulty, icd, report_of, valid_report
from ordinary_user import copy_clprobe_to, run_as_ordinary_user

ENTRY = "void* clGetExtensionFunctionAddress(const char* name) { return 0; }"


def library_of(driver):
    return icd(driver).read_text().strip()


def compile_library(path, source, *flags):
    subprocess.run(["cc", "-shared", "-fPIC", "-o", path, "-xc", "-", "-xnone", *flags],
                   input=source, text=True, check=True)
    return path


def problems_in(report):
    return [check for check in report["setup"]
            if check["outcome"] in FAILED and check["severity"] != "note"]


def finding(report, id):
    (found,) = [check for check in report["setup"]
                if check["id"] == id and check["outcome"] in FAILED]
    return found


def paste(check):
    """Runs the commands of a fix, and gives the environment that they leave."""
    commands = check["advice"].split("\n", 1)[1]
    run = subprocess.run(["bash", "-ec", commands + "\nenv -0"], capture_output=True, text=True,
                         env=environment(), check=True)
    return dict(entry.split("=", 1) for entry in run.stdout.split("\0") if entry)


class Machine:
    """A folder of .icd files, which the loader reads instead of the system's."""

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()

    def register(self, name, content):
        path = self.folder / name
        path.write_bytes(content if isinstance(content, bytes) else f"{content}\n".encode())
        return path

    def doctor(self, *arguments, status=1, **variables):
        env = {"OCL_ICD_VENDORS": self.folder, "OCL_ICD_FILENAMES": None, **variables}
        return report_of("doctor", *arguments, status=status, env=env)

    def devices_for_applications(self):
        env = environment(OCL_ICD_VENDORS=self.folder)
        run = subprocess.run(["clinfo", "-l"], env=env, capture_output=True)
        return run.stdout.count(b"Device #")


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path / "the vendors")


def test_a_healthy_set_up_has_nothing_above_a_note_and_is_left_alone(machine):
    path = machine.register("pocl.icd", library_of("pocl"))
    before = path.stat().st_mtime_ns
    report = machine.doctor(status=0)
    assert problems_in(report) == []
    assert ("setup.kernel", "ok") in [(check["id"], check["outcome"]) for check in report["setup"]]
    assert list(machine.folder.iterdir()) == [path] and path.stat().st_mtime_ns == before

    table = clprobe("doctor", env={"OCL_ICD_VENDORS": machine.folder}).stdout
    assert table.endswith("1 device, no problem.\n")


@pytest.mark.parametrize("form, words", [
    (b"%s\r\n", "CRLF"),
    (b"\xef\xbb\xbf%s\n", "BOM"),
    (b" %s\n", "a space before"),
    (b"%s \n", "a space after"),
    (b'"%s"\n', "quotes"),
    (b"\n%s\n", "an empty line"),
])
def test_stray_bytes_hide_a_driver_until_the_fix_is_pasted(machine, form, words):
    path = machine.register("driver.icd", form % library_of("oclgrind").encode())
    assert machine.devices_for_applications() == 0
    report = machine.doctor()
    (problem,) = problems_in(report)
    assert (problem["id"], problem["subject"]) == ("setup.icd", str(path))
    assert words in problem["summary"] and "applications will not see" in problem["summary"]
    assert len(report["devices"]) == 1
    paste(problem)
    assert machine.devices_for_applications() == 1


def test_a_wrong_extension_is_mended_by_the_fix(machine):
    machine.register("driver.txt", library_of("oclgrind"))
    problem = finding(machine.doctor(), "setup.icd")
    assert "does not end in .icd" in problem["summary"]
    paste(problem)
    assert machine.devices_for_applications() == 1


def test_a_duplicate_is_mended_by_the_fix(machine, tmp_path):
    (tmp_path / "libalias.so").symlink_to(library_of("oclgrind"))
    machine.register("one.icd", library_of("oclgrind"))
    machine.register("two.icd", tmp_path / "libalias.so")
    report = machine.doctor()
    assert len(report["devices"]) == 1
    paste(finding(report, "setup.duplicate"))
    assert machine.devices_for_applications() == 1


def test_each_broken_file_has_its_own_message(machine, tmp_path):
    part = compile_library(tmp_path / "libpart.so", "int part(void) { return 1; }",
                           "-Wl,-soname,libpart.so")
    user = "int part(void); int use(void) { return part(); }" + ENTRY
    machine.register("dependency.icd", compile_library(tmp_path / "liblacking.so", user, part))

    def versioned(version):
        (tmp_path / "versions").write_text(version + " { global: part; };")
        return compile_library(tmp_path / "libold.so", "int part(void) { return 1; }",
                               f"-Wl,--version-script={tmp_path}/versions")

    machine.register("version.icd",
                     compile_library(tmp_path / "libnew.so", user, versioned("PART_2")))
    versioned("PART_1")
    foreign = bytearray(part.read_bytes())
    foreign[4], foreign[18] = 1, 40
    (tmp_path / "libforeign.so").write_bytes(foreign)
    (tmp_path / "libtext.so").write_text("These are words, and enough of them for a header. " * 3)

    machine.register("architecture.icd", tmp_path / "libforeign.so")
    machine.register("text.icd", tmp_path / "libtext.so")
    machine.register("other.icd", part)
    machine.register("missing.icd", tmp_path / "libgone.so")
    machine.register("unfound.icd", "libnowhere.so.1")
    machine.register("empty.icd", b"")
    (machine.folder / "dangling.icd").symlink_to("gone")
    (machine.folder / "folder.icd").mkdir()
    os.mkfifo(machine.folder / "pipe.icd")

    messages = {os.path.basename(problem["subject"]): problem["summary"]
                for problem in problems_in(machine.doctor()) if problem["subject"].endswith(".icd")}
    expected = {
        "dependency.icd": "needs libpart.so, which is missing",
        "version.icd": "needs the symbol version PART_2",
        "architecture.icd": "another architecture (32-bit Arm)",
        "text.icd": "is not a shared library",
        "other.icd": "no OpenCL driver",
        "missing.icd": "libgone.so does not exist",
        "unfound.icd": "none of the folders",
        "empty.icd": "it is empty",
        "dangling.icd": "dangling link to gone",
        "folder.icd": "it is a folder",
        "pipe.icd": "not a plain file",
    }
    assert messages.keys() == expected.keys()
    for name, words in expected.items():
        assert words in messages[name]


def test_an_unreadable_file():
    with tempfile.TemporaryDirectory() as folder:
        executable = copy_clprobe_to(folder)
        with open(os.open(f"{folder}/secret.icd", os.O_CREAT | os.O_WRONLY, 0), "w") as file:
            file.write(library_of("pocl"))
        run = run_as_ordinary_user([executable, "doctor", "--format", "json"],
                                   env={"OCL_ICD_VENDORS": folder}, cwd=folder)
    problem = finding(valid_report(run.stdout), "setup.icd")
    assert "cannot be read" in problem["summary"] and "chmod a+r" in problem["advice"]


@pytest.mark.parametrize("name, words", [(".", "has no .icd file"), ("gone", "does not exist")])
def test_a_run_without_devices_shows_why(machine, name, words):
    run = clprobe(env={"OCL_ICD_VENDORS": machine.folder / name, "OCL_ICD_FILENAMES": None})
    assert run.returncode == 3
    assert words in " ".join(run.stdout.split()) and "unset OCL_ICD_VENDORS" in run.stdout


def test_ocl_icd_ignores_a_driver_that_only_a_variable_names(machine):
    report = machine.doctor(OCL_ICD_FILENAMES=library_of("oclgrind"))
    assert "OCL_ICD_FILENAMES" not in report["host"]["loader"]["honours"]
    (problem,) = problems_in(report)
    assert problem["subject"] == "OCL_ICD_FILENAMES" and "ignores it" in problem["summary"]
    paste(problem)
    assert machine.devices_for_applications() == 1


def test_the_loader_of_a_conda_environment_misses_the_systems_drivers():
    icd("pocl-6.0")
    prefix = (ROOT / ".drivers" / "pocl-6.0").resolve()
    report = report_of("list", "--loader", prefix / "lib" / "libOpenCL.so.1",
                       env={"OCL_ICD_VENDORS": None})
    assert report["host"]["loader"]["folder"].endswith("pocl-6.0/etc/OpenCL/vendors")
    problem = finding(report, "setup.hidden")
    assert (problem["subject"], problem["severity"]) == ("/etc/OpenCL/vendors", "hazard")


def test_a_driver_on_disk_that_nothing_registers(machine, tmp_path):
    machine.register("mesa.icd", library_of("clover"))
    (tmp_path / "libamdocl64.so").symlink_to(library_of("oclgrind"))
    (problem,) = problems_in(machine.doctor(LD_LIBRARY_PATH=tmp_path))
    assert problem["id"] == "setup.unregistered" and "AMD's driver" in problem["summary"]
    paste(problem)
    assert machine.devices_for_applications() == 2


def test_a_layer_is_noted_and_blamed_for_its_crash(machine, tmp_path):
    machine.register("driver.icd", library_of("oclgrind"))
    harmless = compile_library(tmp_path / "libharmless.so", "int nothing;")
    note = finding(machine.doctor(status=0, OPENCL_LAYERS=harmless), "setup.layers")
    assert str(harmless) in note["summary"]

    fatal = compile_library(tmp_path / "libfatal.so",
                            "__attribute__((constructor)) void f(void) { __builtin_trap(); }")
    (problem,) = [each for each in problems_in(machine.doctor(OPENCL_LAYERS=fatal))
                  if each["outcome"] == "crashed"]
    assert problem["id"] == "setup.layers" and "unset OPENCL_LAYERS" in problem["advice"]


@pytest.mark.parametrize("driver, name, value", [
    ("rusticl", "RUSTICL_ENABLE", None),
    ("rusticl", "RUSTICL_ENABLE", "1"),
    ("clover", "LP_CL", None),
    ("pocl", "POCL_CACHE_DIR", "/dev/null/cache"),
])
def test_the_cure_that_is_offered_brings_the_device_up(machine, driver, name, value):
    machine.register("driver.icd", library_of(driver))
    problem = finding(machine.doctor(**{name: value}), "setup.devices")
    assert problem["severity"] == "hazard" and f"export {name}=" in problem["advice"]
    cure = {name: paste(problem)[name]}
    assert report_of("list", "--icd", machine.folder, env=cure)["devices"]


def test_no_cure_is_offered_that_did_not_work(machine, tmp_path):
    machine.register("rusticl.icd", compile_library(tmp_path / "libRusticlOpenCL.so", ENTRY))
    problem = finding(machine.doctor(RUSTICL_ENABLE=None), "setup.devices")
    assert "RUSTICL_ENABLE" not in problem["advice"]


def test_two_releases_of_pocl_conflict(machine):
    paths = [machine.register(f"{driver}.icd", library_of(driver))
             for driver in ["pocl-6.0", "pocl", "rusticl"]]
    problem = finding(machine.doctor("--device", "rusticl"), "setup.conflict")
    assert problem["subject"].split(" + ") == [str(path) for path in paths[:2]]


@pytest.mark.parametrize("limit, mishap, outcome", [(3, "abort()", "crashed"),
                                                    (2, "pause()", "timeout")])
def test_a_conflict_is_narrowed_down_to_the_smallest_set(machine, tmp_path, limit, mishap, outcome):
    counting = """#include <stdlib.h>
        #include <unistd.h>
        __attribute__((constructor)) static void arrive(void) {
          char count[] = {getenv("COUNT") ? *getenv("COUNT") + 1 : '1', 0};
          setenv("COUNT", count, 1);
          if (*count == '0' + %d) %s;
        }""" % (limit, mishap)
    library = compile_library(tmp_path / "counting.so", counting + ENTRY)
    culprits = [machine.register(f"{i}.icd", shutil.copy(library, tmp_path / f"libcounting{i}.so"))
                for i in range(limit)]
    machine.register("innocent.icd", compile_library(tmp_path / "libinnocent.so", ENTRY))
    problem = finding(machine.doctor("--timeout", 2), "setup.conflict")
    assert (problem["outcome"], problem["subject"]) == (outcome, " + ".join(map(str, culprits)))


def test_intels_runtime_is_hidden_from_cxx_programs(machine):
    machine.register("intel.icd", library_of("intel"))
    if "bookworm" not in open("/etc/os-release").read():
        pytest.skip("this system's libstdc++ may be new enough")
    (problem,) = problems_in(machine.doctor())
    assert problem["id"] == "setup.libstdcxx"
    assert "libstdc++.so.6" in paste(problem)["LD_PRELOAD"]


def test_a_known_build_log_is_explained_by_doctor_and_by_a_run():
    driver = ["--icd", icd("oclgrind")]
    env = {"OCLGRIND_BUILD_OPTIONS": "-triple x86_64-linux-gnu -target-cpu generic"}
    problem = finding(report_of("doctor", *driver, status=1, env=env), "setup.kernel")
    assert "unknown target CPU" in problem["log"] and "older than this CPU" in problem["advice"]
    report = report_of(*driver, "--only", "smoke", status=3, env=env)
    assert [oddity["advice"] for oddity in report["devices"][0]["oddities"]] == [problem["advice"]]


def test_the_cache_is_not_blamed_for_a_fault_of_the_driver():
    driver, env = faulty("builds-nothing")
    problem = finding(report_of("doctor", *driver, status=1, env=env), "setup.kernel")
    assert problem["step"] == "build" and "cache" not in problem["summary"] + problem["advice"]


@pytest.mark.parametrize("step", ["launch", "exit"])
def test_a_device_that_is_listed_but_useless(step):
    driver, env = faulty(f"crash-at-{step}", wraps="oclgrind")
    problem = finding(report_of("doctor", *driver, status=1, env=env), "setup.kernel")
    assert (problem["outcome"], problem["step"]) == ("crashed", step)


def test_without_a_loader_the_commands_that_need_none_work(tmp_path):
    for name in ["libOpenCL.so.1", "libOpenCL.so"]:
        (tmp_path / name).touch()
    env = {"LD_LIBRARY_PATH": tmp_path}
    problem = finding(report_of("doctor", status=1, env=env), "setup.loader")
    assert "ocl-icd-libopencl1" in problem["advice"]
    for arguments in [["probes"], ["explain", "smoke.build"], ["--help"]]:
        assert clprobe(*arguments, env=env).returncode == 0


def test_the_host_has_only_listed_variables_and_no_home_folder(tmp_path):
    env = {"HOME": tmp_path, "POCL_CACHE_DIR": tmp_path / "cache", "A_PASSWORD": "swordfish",
           "CUDA_VISIBLE_DEVICES": "GPU-8932f937-d72c-4106-c12f-20bd9faed9f6,1"}
    host = report_of("list", "--icd", icd("oclgrind"), env=env)["host"]
    assert host["kernel"] == f"Linux {os.uname().release}"
    assert host["environment"]["POCL_CACHE_DIR"] == "~/cache"
    assert host["environment"]["CUDA_VISIBLE_DEVICES"] == "<uuid>,1"
    assert "swordfish" not in str(host)

"""The kernels that probes declare, through the compilers of an old and a new GPU of each maker."""

import fnmatch
import json
import subprocess
from urllib.parse import quote

import pytest

from harness import BUILD, FAILED, report_of, results_of, slow
from test_targets import REAL, real

FLOATS = "CL_FP_DENORM CL_FP_INF_NAN CL_FP_ROUND_TO_NEAREST CL_FP_ROUND_TO_ZERO CL_FP_FMA"
ATOMICS = " ".join(f"CL_DEVICE_ATOMIC_{name}" for name in (
    "ORDER_RELAXED ORDER_ACQ_REL ORDER_SEQ_CST SCOPE_WORK_GROUP SCOPE_DEVICE".split()))
ANY_GPU = {
    "TYPE": "CL_DEVICE_TYPE_GPU", "COMPILER_AVAILABLE": True, "LINKER_AVAILABLE": True,
    "ENDIAN_LITTLE": True, "ADDRESS_BITS": 64, "IMAGE_SUPPORT": True, "IMAGE3D_MAX_DEPTH": 2048,
    "IMAGE3D_MAX_WIDTH": 2048, "MAX_WORK_GROUP_SIZE": 256, "MAX_WORK_ITEM_SIZES": [256] * 3,
    "SINGLE_FP_CONFIG": f"{FLOATS} CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT", "HALF_FP_CONFIG": FLOATS,
    "DOUBLE_FP_CONFIG": FLOATS, "SVM_CAPABILITIES": "CL_DEVICE_SVM_COARSE_GRAIN_BUFFER"}
COMMON = """
    cl_khr_byte_addressable_store cl_khr_fp16 cl_khr_3d_image_writes cl_khr_depth_images
    cl_khr_image2d_from_buffer cl_khr_global_int32_base_atomics cl_khr_local_int32_base_atomics
    cl_khr_global_int32_extended_atomics cl_khr_local_int32_extended_atomics
    cl_khr_int64_base_atomics cl_khr_int64_extended_atomics """
AMD = {"VERSION": "OpenCL 2.0", "OPENCL_C_VERSION": "OpenCL C 2.0",
       "EXTENSIONS": COMMON + "cl_khr_fp64 cl_khr_subgroups cl_amd_media_ops cl_amd_media_ops2"}
INTEL_EXTENSIONS = COMMON + """
    cl_intel_subgroups cl_intel_subgroups_char cl_intel_subgroups_short cl_intel_subgroups_long
    cl_intel_required_subgroup_size cl_khr_mipmap_image cl_khr_mipmap_image_writes
    cl_khr_subgroup_extended_types cl_khr_subgroup_non_uniform_vote cl_khr_subgroup_ballot
    cl_khr_subgroup_non_uniform_arithmetic cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative
    cl_khr_subgroup_clustered_reduce cl_khr_il_program cl_intel_unified_shared_memory """
INTEL_FEATURES = " ".join(f"__opencl_c_{name}" for name in """
    int64 3d_image_writes images read_write_images atomic_order_acq_rel atomic_order_seq_cst
    atomic_scope_all_devices atomic_scope_device generic_address_space subgroups
    program_scope_global_variables work_group_collective_functions""".split())
INTEL = {"VERSION": "OpenCL 3.0", "OPENCL_C_VERSION": "OpenCL C 1.2",
         "OPENCL_C_ALL_VERSIONS": ["1.0", "1.1", "1.2", "3.0"], "EXTENSIONS": INTEL_EXTENSIONS,
         "OPENCL_C_FEATURES": INTEL_FEATURES, "NON_UNIFORM_WORK_GROUP_SUPPORT": True,
         "ATOMIC_MEMORY_CAPABILITIES": ATOMICS, "ATOMIC_FENCE_CAPABILITIES": ATOMICS}
CLAIMS = {
    "amd:gfx803": {**AMD, "VERSION": "OpenCL 1.2"},
    "amd:gfx1030": AMD,
    "intel:skl": {**INTEL, "EXTENSIONS": INTEL_EXTENSIONS + "cl_khr_fp64 cl_khr_subgroups",
                  "OPENCL_C_FEATURES": INTEL_FEATURES + " __opencl_c_fp64 __opencl_c_pipes"},
    "intel:dg2": INTEL,
}

# Their source or options are wrong on purpose, or they complete their program as they run.
NOT_TO_BUILD = """
    build.bad-option.* extensions.unadvertised.* build.log.error build.log.line-number
    build.refusal.* build.source.byte-order-mark build.unload-compiler binary.link.*
    binary.header.* binary.stale-header limits.arguments.scalars build.warnings.as-errors
""".split()
# What others add as they run.
LATE_OPTIONS = {"limits.*": "-D WORDS=64", "limits.global-variable": "-cl-std=CL2.0",
                "atomics.float-increment": "-D CELL=uint",
                "subgroups.required-size": "-D REQUIRED=16 -cl-std=CL3.0"}

# The programs that a compiler gets wrong, by their first probe.
CLANG_CRASHES = ["language.swizzle.half-of-three"]  # on .hi and .odd of three lanes
# It shares its program with -D SUM="(10 + 6)", whose quotes AMD's runtime does not take off.
AMD_FAULTS = [*CLANG_CRASHES, "build.define.one-letter"]
# An assertion fails on the compare-and-exchange of a float.
INTEL_FAULTS = [*CLANG_CRASHES, "atomics.float-c11.float-global"]
COMPILERS_FAULTS = {"amd:gfx803": AMD_FAULTS, "amd:gfx1030": AMD_FAULTS,
                    "intel:skl": INTEL_FAULTS, "intel:dg2": INTEL_FAULTS}


def programs_for(target):
    claims = {f"CL_DEVICE_{name}": value for name, value in {**ANY_GPU, **CLAIMS[target]}.items()}
    printed = subprocess.run([BUILD / "battery_programs"], input=json.dumps(claims), text=True,
                             capture_output=True, check=True).stdout
    programs = {}
    for one in json.loads(printed):
        programs.setdefault((one["source"], one["options"]), []).extend(one["probes"])
    # Headers in a scratch folder are there only while their probe runs.
    return {(source, options): probes[0] for (source, options), probes in programs.items()
            if "$SCRATCH" not in options
            and not any(fnmatch.filter(probes, glob) for glob in NOT_TO_BUILD)}


def write_programs(target, folder):
    """Returns the first probe of each program, by the id of its file."""
    probes = {}
    for (source, options), probe in programs_for(target).items():
        stem = probe.replace(".", "_")
        options += "".join(f" {late}" for glob, late in LATE_OPTIONS.items()
                           if fnmatch.fnmatch(probe, glob))
        key = f"escaped_build_options: {quote(options)}" if options else ""
        (folder / f"{stem}.cl").write_text(
            f"/*!\n[config]\nclc_version_max: 12\n{key}\n!*/\n{source}")
        probes[f"file.{stem}"] = probe
    return probes


@slow
@real
@pytest.mark.parametrize("target", CLAIMS)
def test_a_compiler_refuses_only_what_it_is_known_to_get_wrong(target, tmp_path):
    probes = write_programs(target, tmp_path)
    assert len(probes) > 300
    results = results_of(report_of("run", tmp_path, "--target", target, "--timeout", 300, env=REAL))
    unbuilt = {probe: results[id].get("summary") or results[id]["reason"]
               for id, probe in probes.items() if results[id]["outcome"] != "ok"}
    assert sorted(unbuilt) == sorted(COMPILERS_FAULTS[target]), unbuilt
    assert not [one for id, one in results.items() if id not in probes
                and one["outcome"] in FAILED and one["severity"] != "note"]

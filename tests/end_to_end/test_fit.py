"""`show --for` on test files: whether their launches would fit a device of a report."""

from harness import clprobe, report_of, results_of
from made_reports import device, report, result, save

SMALL_GPU = {
    "CL_DEVICE_VERSION": "OpenCL 1.2", "CL_DEVICE_OPENCL_C_VERSION": "OpenCL C 1.2",
    "CL_DEVICE_EXTENSIONS": ["cl_intel_subgroups"], "CL_DEVICE_MAX_WORK_GROUP_SIZE": 256,
    "CL_DEVICE_MAX_WORK_ITEM_SIZES": [256, 256, 64], "CL_DEVICE_LOCAL_MEM_SIZE": 1024,
    "CL_DEVICE_MAX_MEM_ALLOC_SIZE": 8192, "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE": 4096,
    "CL_DEVICE_MAX_PARAMETER_SIZE": 256, "CL_DEVICE_IMAGE_SUPPORT": True,
    "CL_DEVICE_IMAGE2D_MAX_WIDTH": 8}
OUT = "arg_in: 0 buffer int[1] 0"
PLAIN = "kernel void k(global int* p) {}"
IMAGE = ("arg_in: 0 image uchar4 repeat 0 image_type 2d image_width 9 image_height 1 "
         "image_channel_order RGBA image_channel_data_type UNSIGNED_INT8")

# None of it needs 64-bit atomics or read_write images on a device that lacks them.
NARROW = """#ifdef cl_khr_int64_base_atomics
typedef long count;
#define ACCESS read_write
#else
typedef int count;
#define ACCESS read_only
#endif
#ifdef WIDE
#define uint ulong
#define write_only read_write
#endif
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define IF_WIDE(x)
struct pair { int low; long high; };
void other(global long* p, ACCESS image2d_t i, write_only image2d_t o) { int read_write; }
void chosen(
#ifdef WIDE
    global long* p
#else
    global int* p
#endif
) { atom_inc(p); }
kernel void k(global int* p, global long* q, global count* c, global uint* u,
              global struct pair* s, long i) {
  atom_add(p, q[0]), atom_add(&p[i], 1), atom_add(i + p, 1), atom_inc(c), atom_inc(u);
  atom_inc((global int*)q), atom_inc(&s->low), atom_inc((long)1 + p), atom_inc(q ? p : p);
  { global int* q = p; atom_inc(q); }
  IF_WIDE(atom_inc((global long*)p));
#ifdef cl_khr_int64_base_atomics
  atom_inc((global long*)p);
#endif
}
void loop(global long* q, global int* p) { for (global int* q = p; ; ) atom_inc(q); }
"""

# The keys of the test, the source, the build options, and the words of the hazard if there is one.
CASES = {
    "full": ("global_size: 512\nlocal_size: 256\narg_in: 0 buffer int[2048] repeat 0", PLAIN,
             "", ""),
    "group": (f"dimensions: 2\nglobal_size: 32 32\nlocal_size: 32 16\n{OUT}", PLAIN, "",
              "groups of 512 items, and the limit is 256"),
    "depth": (f"dimensions: 3\nglobal_size: 1 1 128\nlocal_size: 1 1 128\n{OUT}", PLAIN, "",
              "128 in dimension 2, and the limit is 64"),
    "uneven": (f"global_size: 10\nlocal_size: 4\n{OUT}", PLAIN, "", "do not divide"),
    "local": ("arg_in: 0 buffer int[200] NULL\narg_in: 1 buffer int[57] NULL",
              "kernel void k(local int* a, local int* b) {}", "", "1028 bytes of local memory"),
    "buffer": ("arg_in: 0 buffer int[2049] repeat 0", PLAIN, "", "8196 bytes, and the limit"),
    "constant": ("arg_in: 0 buffer int[1025] repeat 0", "kernel void k(constant int* p) {}", "",
                 "4100 bytes of constant memory"),
    "value": ("arg_in: 0 long16[3] repeat 0", "kernel void k(struct s v) {}", "",
              "384 bytes by value"),
    "image": (IMAGE, "kernel void k(read_only image2d_t i) {}", "", "9 pixels in dimension 0"),
    "standard": (OUT, PLAIN, "-cl-std=CL2.0", "needs OpenCL C 2.0"),
    "double": (OUT, f"#ifndef H\n#define H\ntypedef double2 pair;\n#endif\n{PLAIN}", "",
               "double.cl:10 needs cl_khr_fp64"),
    "option": (OUT, f"REAL f(REAL x);\n{PLAIN}", "-DREAL=double", "needs cl_khr_fp64"),
    "call": (OUT, "kernel void k(global int* p) { *p = sub_group_elect(); }", "",
             "needs cl_khr_subgroup_non_uniform_vote"),
    "half": (OUT, "kernel void k(global float* p) { half x = *p; }", "", "needs cl_khr_fp16"),
    "shared": (f"{OUT} offset 4", PLAIN, "", "points into shared memory"),
    "wide": (OUT, "kernel void k(volatile global ulong* p) { atom_add(&p[1], 1); }", "",
             "wide.cl:8 needs cl_khr_int64_base_atomics"),
    "widest": (OUT, "typedef T sum;\nkernel void k() { local sum s[2]; atom_max(s + 1, 1); }",
               "-DT=long", "needs cl_khr_int64_extended_atomics"),
    "cast": (OUT, "kernel void k(global int* p) { atom_inc((global unsigned long*)p); }", "",
             "needs cl_khr_int64_base_atomics"),
    "atomic": (OUT, "kernel void k(global atomic_long* p) {}", "", "needs cl_khr_int64_base"),
    "both": (OUT, f"float4 f(__read_write image2d_t i) {{}}\n{PLAIN}", "",
             "needs __opencl_c_read_write_images"),
    "narrow": (OUT, NARROW, "", ""),
    "innocent": (OUT, "#ifdef cl_khr_fp64\ndouble d(void);\n#else\n#define IF_WIDE(x)\n#endif\n"
                      "IF_WIDE(double e(void);)\nint work_group_any(int x) { return x; }\n"
                      "kernel void k(global half* p) { int doubled = get_sub_group_size();\n"
                      "/* double */ work_group_any(doubled); }", "", ""),
}


def test_each_limit_and_feature_is_named_and_nothing_else(tmp_path):
    for name, (keys, source, options, _) in CASES.items():
        (tmp_path / f"{name}.cl").write_text(
            f"/*!\n[config]\nbuild_options: -w {options}\n[test]\nkernel_name: k\n{keys}\n!*/\n"
            + source)
    (tmp_path / "plain.cl").write_text(PLAIN)
    (theirs,) = save(tmp_path, theirs=report(device(info=SMALL_GPU)))
    shown = report_of("show", theirs, "--for", tmp_path, "--fail-on", "hazard", status=1)
    results = results_of(shown)
    assert set(results) == {"smoke.build", *(f"file.{name}.would-fit" for name in CASES)}
    for name, (*_, words) in CASES.items():
        one = results[f"file.{name}.would-fit"]
        assert one["outcome"] == ("odd" if words else "ok"), one
        assert words in one.get("summary", "") and ";" not in one.get("summary", ""), one


def test_what_a_device_claims_fits(tmp_path):
    for name in "wide", "widest", "both":
        _, source, options, _ = CASES[name]
        (tmp_path / f"{name}.cl").write_text(
            f"/*!\n[config]\nbuild_options: -w {options}\n[test]\nkernel_name: k\n{OUT}\n!*/\n"
            + source)
    (theirs,) = save(tmp_path, theirs=report(device(info={
        **SMALL_GPU, "CL_DEVICE_OPENCL_C_VERSION": "OpenCL C 2.0",
        "CL_DEVICE_EXTENSIONS": ["cl_khr_int64_base_atomics"]})))
    results = results_of(report_of("show", theirs, "--for", tmp_path))
    assert [id for id, one in results.items() if one["outcome"] != "ok"] == [
        "file.widest.would-fit"]


def test_the_table_has_misfits_and_the_oddities_that_touch_the_launches(tmp_path):
    (tmp_path / "wave.cl").write_text(
        f"/*!\n[config]\n[test]\nkernel_name: k\nglobal_size: 512\nlocal_size: 512\n{OUT}\n!*/\n"
        "kernel void k(global int* p) { barrier(CLK_LOCAL_MEM_FENCE); }")
    faulty = device(result("barrier.basic", "violation"), info=SMALL_GPU, verdict="care")
    (theirs,) = save(tmp_path, theirs=report(faulty))
    table = clprobe("show", theirs, "--for", tmp_path, "-o", tmp_path / "fit.json").stdout
    assert "HAZARD        file.wave.would-fit\n" in table and "May touch wave.cl:9" in table
    assert clprobe("show", tmp_path / "fit.json", "--for", tmp_path).stdout == table
    gate = clprobe("show", tmp_path / "fit.json", "--only", "file", "--fail-on", "hazard")
    assert gate.returncode == 1 and "has 1 hazard" in gate.stderr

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

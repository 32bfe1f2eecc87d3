"""The built-in functions that a patch of `clprobe reduce` writes out."""

import re

import pytest

from harness import ROOT, failures_of, icd, report_of, slow

SPELLINGS = (ROOT / "src/reduce/spellings.cl").read_text().replace("$", "_")
BITS = {"char": 8, "short": 16, "int": 32, "long": 64}
EXACT = {
    "mad_sat": lambda a, b, c: a * b + c, "abs": abs, "abs_diff": lambda a, b: abs(a - b),
    "hadd": lambda a, b: (a + b) >> 1, "rhadd": lambda a, b: (a + b + 1) >> 1,
    "mul24": lambda a, b: a * b, "min": min, "max": max,
    "clamp": lambda a, b, c: min(max(a, b), c),
}


def case_for(name, arity, scalar, width):
    """The test and the kernel, on every choice of values near the ends of the type."""
    bits = BITS[scalar.removeprefix("u")]
    low, high = (0, 2**bits - 1) if scalar[0] == "u" else (-2**(bits - 1), 2**(bits - 1) - 1)
    values = [low, low + 1, low // 2 + 3, 2, 2**(bits // 2), high // 2, high - 1, high]
    if name == "mul24":
        values = [0, 1, 77, 46000] if low == 0 else [-46000, -1, 77, 46000]
    rows = [[values[i // len(values)**k % len(values)] for k in range(arity)]
            for i in range(len(values)**arity)]
    if name == "clamp":
        rows = [[a, min(b, c), max(b, c)] for a, b, c in rows]
    result = "u" + scalar.removeprefix("u") if name.startswith("abs") else scalar
    right = [EXACT[name](*row) for row in rows]
    if name == "mad_sat":
        right = [min(max(one, low), high) for one in right]
    kernel, lanes = f"{name}_of_{scalar}{width}", int(width or 1)
    lines = ["[test]", f"kernel_name: {kernel}", f"global_size: {len(rows) // lanes}",
             f"arg_out: 0 buffer {result}[{len(rows)}] " + " ".join(map(str, right))]
    lines += [f"arg_in: {k + 1} buffer {scalar}[{len(rows)}] " + " ".join(str(r[k]) for r in rows)
              for k in range(arity)]
    inputs = [f"in{k}" for k in range(arity)]
    code = (f"kernel void {kernel}(global {result}{width}* out, "
            + ", ".join(f"global const {scalar}{width}* {one}" for one in inputs)
            + f") {{ size_t i = get_global_id(0); out[i] = {name}_by_hand_("
            + ", ".join(f"{one}[i]" for one in inputs) + "); }")
    return "\n".join(lines), code


@pytest.mark.parametrize("driver, options", [
    ("oclgrind", "-cl-opt-disable"), pytest.param("intel", "-w", marks=slow)])
def test_each_gives_the_exact_result(tmp_path, driver, options):
    macros = re.findall(r"#define (\w+)_by_hand_\(([^)]*)\)", SPELLINGS)
    assert {name for name, _ in macros} == set(EXACT)
    cases = [case_for(name, parameters.count(",") + 1, sign + scalar, width)
             for name, parameters in macros for scalar in BITS for sign in ("", "u")
             for width in ("", "4") if name != "mul24" or scalar == "int"]
    tests, kernels = ("\n".join(part) for part in zip(*cases))
    (tmp_path / "all.cl").write_text(f"/*!\n[config]\n{tests}\n!*/\n{SPELLINGS}{kernels}\n")
    report = report_of("run", tmp_path, "--icd", icd(driver), "--no-confirm",
                       f"--options={options}")
    assert failures_of(report) == {}
    assert sum(one["outcome"] == "ok" for one in report["devices"][0]["results"]) > len(cases)

"""Kernels whose right result is known, as test files, and mutants of them."""

import json
import random
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from harness import clprobe, icd, report_of, results_of

# A build of many kernels costs little more than a build of one.
KERNELS_IN_A_FILE = 12


@dataclass(frozen=True)
class Kernel:
    name: str  # which starts every name that its source defines
    config: str
    test: str
    source: str

    def renamed(self, name):
        return Kernel(name, self.config, self.test.replace(self.name, name),
                      self.source.replace(self.name, name))

    def test_without_results(self):
        """An output that has no input starts as ones."""
        test = self.test.replace("\\\n", "")
        inputs = re.findall(r"arg_in: +(\d+)", test)
        return re.sub(r"arg_out: (\d+) (buffer \S+).*\n",
                      lambda out: f"arg_in: {out[1]} {out[2]} repeat 1\n" * (out[1] not in inputs),
                      test)


def kernel_in(text):
    header, source = text.split("/*!")[1].split("!*/")
    config, test = header.split("[test]")[:2]
    return Kernel(re.search(r"kernel_name: (\w+)", test)[1], config, test.rstrip() + "\n", source)


def generated(folder, count):
    assert clprobe("fuzz", "--emit", folder, "--seed", 24, "--count", count).returncode == 0
    return [kernel_in((folder / f"24-{i}.cl").read_text()).renamed(f"fuzzed{i}x")
            for i in range(count)]


def algorithms(folder, sample=None, deep=0):
    """The spellings of the default run or a sample of them, and some of the others."""
    listed = json.loads(clprobe("probes", "--deep", "--only", "algorithms", "--format",
                                "json").stdout)
    usual, rare = ([probe["id"] for probe in listed if probe["deep"] == is_deep and
                    probe["id"].count(".") == 2] for is_deep in (False, True))
    chance = random.Random(24)
    ids = chance.sample(usual, sample or len(usual)) + chance.sample(rare, deep)

    def export(id):
        path = folder / f"{id}.cl"
        if not path.exists():
            clprobe("repro", id, "--icd", icd("oclgrind"), "-o", path)
        return kernel_in(path.read_text()) if path.exists() else None

    with ThreadPoolExecutor(2) as pool:
        kernels = [kernel for kernel in pool.map(export, ids) if kernel]
    assert len(kernels) > 0.9 * len(ids)
    return [kernel.renamed(f"{kernel.name}_{i}x") for i, kernel in enumerate(kernels)]


# For each mistake: what to find, and what to put in its place.
MUTATIONS = {
    "race": (r"barrier\(\w+\);", [";"]),
    "out-of-bounds": (r"(?<!int )(?<!float )\b(in|out|tile|row)\[([^][]+)\]",
                      [r"\1[(int)(\2) + 1]", r"\1[(int)(\2) - 1]", r"\1[(int)(\2) + 120]"]),
    "uninitialised": (r"(?<=\n)  (?:for .*?\) |if \(\w+ == 0\) )?tile\[[^;=]*\] = [^;]*;|"
                      r"(?<=\n)( +(?:u?int|float|long|double) \w+) = [^;,]*;", [r"\1;"]),
}


def mutants(kernels, mistake, count):
    pattern, replacements = MUTATIONS[mistake]
    sources = [(kernel, kernel.source[:found.start()] + found.expand(replacement) +
                kernel.source[found.end():])
               for kernel in kernels for found in re.finditer(pattern, kernel.source)
               for replacement in replacements]
    chosen = random.Random(24).sample(sources, min(count, len(sources)))
    return [replace(kernel, source=source).renamed(f"{kernel.name}{i}m")
            for i, (kernel, source) in enumerate(chosen)]


def write_files(folder, kernels, with_results, in_a_file=KERNELS_IN_A_FILE):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for number, config in enumerate(sorted({kernel.config for kernel in kernels})):
        alike = [kernel for kernel in kernels if kernel.config == config]
        for start in range(0, len(alike), in_a_file):
            batch = alike[start:start + in_a_file]
            tests = "".join("[test]" + (one.test if with_results else one.test_without_results())
                            for one in batch)
            (folder / f"batch{number}n{start}.cl").write_text(
                f"/*!{config}{tests}!*/\n" + "".join(one.source for one in batch))
    return folder


def results_by_kernel(folder, driver, *options, ending="", env=None):
    report = report_of("run", folder, "--icd", icd(driver), *options, env=env, cwd=folder)
    return {found[1]: result for id, result in results_of(report).items()
            if (found := re.fullmatch(r"file\.\w+\.(\w+)" + re.escape(ending), id))}


OCLGRIND_SAYS = {"race": "data race", "out-of-bounds": "Invalid (read|write) of",
                 "uninitialised": "[Uu]ninitialized "}


def confirmed_by_oclgrind(folder, kernels, mistake):
    """Those of which its first complaint is of that kind."""
    checks = {"OCLGRIND_DATA_RACES": 1, "OCLGRIND_MAX_ERRORS": 10**6,
              "OCLGRIND_UNINITIALIZED": int(mistake == "uninitialised")}
    results = results_by_kernel(write_files(folder, kernels, True), "oclgrind", "--keep-logs",
                                "--no-confirm", "--timeout", 5, "--options=-cl-opt-disable",
                                env=checks)
    return [kernel for kernel in kernels
            if re.match(f".*{OCLGRIND_SAYS[mistake]}",
                        results[kernel.name.lower()].get("log", "").strip())]

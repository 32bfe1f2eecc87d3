"""The man page, the completions and the probe reference."""

import os
import re
import subprocess

import pytest

from harness import BUILD, ROOT, clprobe


def completed_by_bash(line):
    script = (f"{clprobe('generate', 'bash').stdout}\n"
              'COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _clprobe; echo "${COMPREPLY[@]}"')
    return output_of("bash", "-c", script, "bash", *line.split(" "))


def completed_by_fish(line):
    script = f"{clprobe('generate', 'fish').stdout}\ncomplete --do-complete '{line}' | cut -f 1"
    return output_of("fish", "--no-config", "-c", script)


def output_of(*command, **options):
    env = {**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"}
    run = subprocess.run(command, env=env, capture_output=True, encoding="utf-8", **options)
    assert (run.returncode, run.stderr) == (0, "")
    return run.stdout.split()


@pytest.mark.parametrize("complete", [completed_by_bash, completed_by_fish])
@pytest.mark.parametrize("line, word", [
    ("clprobe doct", "doctor"),
    ("clprobe --fail-", "--fail-on"),
    ("clprobe --deep --fail-on h", "hazard"),
    ("clprobe show --format mark", "markdown"),
    ("clprobe explain smoke.read", "smoke.read-back"),
])
def test_completion(complete, line, word):
    assert complete(line) == [word]


def test_zsh_reads_its_completions():
    assert output_of("zsh", "-n", input=clprobe("generate", "zsh").stdout) == []


def test_the_man_page_has_every_option():
    page = clprobe("generate", "man").stdout
    shown = output_of("groff", "-man", "-ww", "-Tascii", "-rHY=0", "-P-cbou", input=page)
    options = set(re.findall("--[a-z-]+", clprobe("--help").stdout))
    assert options - {"--help", "--version"} <= set(shown)


def test_the_probe_reference_is_current():
    is_current = (ROOT / "docs" / "probes.md").read_text() == clprobe("generate", "probes").stdout
    assert is_current, "run: clprobe generate probes -o docs/probes.md"

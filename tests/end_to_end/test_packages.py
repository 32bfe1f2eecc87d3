"""What CPack makes works away from the checkout, for an ordinary user with a read-only home."""

import os
import platform
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness import BUILD, CLPROBE, ROOT, failures_of, icd, unsanitized, valid_report
from ordinary_user import run_as_ordinary_user

UNPACKERS = {
    "DEB": ("*.deb", lambda package: ["dpkg-deb", "--extract", package, "."], "usr"),
    "TGZ": ("*.tar.gz", lambda package: ["tar", "-xf", package, "--strip-components=1"], "."),
}


@pytest.mark.parametrize("kind", UNPACKERS)
def test_a_package_is_whole_and_runs(kind):
    pattern, unpacker, prefix = UNPACKERS[kind]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["cpack", "-G", kind, "-B", folder], cwd=BUILD, check=True)
        subprocess.run(unpacker(*Path(folder).glob(pattern)), cwd=folder, check=True)
        installed = Path(folder, prefix)
        for file in ["man/man1/clprobe.1", "bash-completion/completions/clprobe",
                     "zsh/vendor-completions/_clprobe", "fish/vendor_completions.d/clprobe.fish",
                     "clprobe/report.schema.json", "doc/clprobe/LICENSE",
                     "doc/clprobe/CHANGELOG.md",
                     "doc/clprobe/licences/libcli11-dev.txt"]:
            assert (installed / "share" / file).stat().st_size > 0

        os.chmod(folder, 0o555)
        run = run_as_ordinary_user(
            [installed / "bin" / "clprobe", "--only", "smoke", "--format", "json",
             "--icd", icd("oclgrind").read_text().strip()],
            cwd="/", env={"HOME": folder}, check=True)
    assert not failures_of(valid_report(run.stdout))


def needs_only_glibc(version, *files):
    return subprocess.run([ROOT / "scripts" / "check-glibc.sh", version, *files]).returncode == 0


@unsanitized
def test_the_executable_needs_only_glibc():
    _, ours = platform.libc_ver()
    assert needs_only_glibc(ours, CLPROBE, BUILD / "generated" / "recorder.so")
    assert not needs_only_glibc("2.9", CLPROBE)
    assert not needs_only_glibc(ours, shutil.which("cmake"))

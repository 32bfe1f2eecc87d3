"""The version and the commit, in --version and in reports."""

import json
import re
import shutil
import subprocess

import pytest

from harness import BUILD, ROOT, clprobe, icd, valid_report


def git(folder, *words):
    author = ["-c", "user.name=A", "-c", "user.email=a@b"]
    return subprocess.run(["git", "-C", folder, *author, *words],
                          check=True, capture_output=True, text=True).stdout.strip()


def commit_in(header):
    return re.search('"(.*)"', header.read_text())[1]


def test_every_format_names_the_commit(tmp_path):
    commit = commit_in(BUILD / "generated" / "commit.hpp")
    if not commit:
        pytest.skip("these sources are of no known commit")
    version = re.search(r"  VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
    name = f"clprobe {version} (commit {commit})"
    assert clprobe("--version").stdout == name + "\n"
    driver = ["--icd", icd("pocl")]
    assert name in clprobe("doctor", *driver).stdout
    saved = tmp_path / "run.json"
    for command in (["run", *driver, "--only", "smoke.build"], ["compare", saved, saved]):
        files = [tmp_path / f"{command[0]}.{kind}" for kind in ("json", "md", "html", "xml")]
        clprobe(*command, *(f"--output={file}" for file in files))
        tool = json.loads(files[0].read_text())["tool"]
        assert (tool["version"], tool["commit"]) == (version, commit)
        assert [file.name for file in files[1:] if name not in file.read_text()] == []
    assert valid_report(saved.read_text()) and name in clprobe("show", saved).stdout


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_the_build_finds_the_commit_of_a_checkout_and_of_an_archive(tmp_path):
    def found_in(root):
        subprocess.run(["cmake", f"-DHEADER={header}", "-P", root / script], check=True)
        return commit_in(header)

    script, header = "cmake/find_commit.cmake", tmp_path / "commit.hpp"
    if "$Format" not in (ROOT / script).read_text():
        pytest.skip("these sources are an archive themselves")
    for root in (tmp_path, tmp_path / "copy"):
        (root / "cmake").mkdir(parents=True)
        for name in (script, ".gitattributes"):
            shutil.copy(ROOT / name, root / name)
    git(tmp_path, "init")
    git(tmp_path, "add", "cmake", ".gitattributes")
    git(tmp_path, "commit", "-m", "First")
    first = git(tmp_path, "rev-parse", "HEAD")[:12]
    assert found_in(tmp_path) == first
    written = header.stat().st_mtime_ns
    assert found_in(tmp_path) == first and header.stat().st_mtime_ns == written
    git(tmp_path, "archive", "--prefix=unpacked/", "-o", "sources.tar", "HEAD")
    shutil.unpack_archive(tmp_path / "sources.tar", tmp_path)
    git(tmp_path, "commit", "--allow-empty", "-m", "Second")
    assert found_in(tmp_path) not in (first, "")
    assert found_in(tmp_path / "unpacked") == first
    assert found_in(tmp_path / "copy") == ""

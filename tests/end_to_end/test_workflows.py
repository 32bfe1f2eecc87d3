import shutil
import subprocess

import pytest

from harness import ROOT

WORKFLOWS = ROOT / ".github" / "workflows"


def test_the_documented_workflow_is_the_projects_own():
    assert (WORKFLOWS / "drivers.yml").read_text() in (ROOT / "docs" / "ci.md").read_text()


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_workflows_pass_actionlint():
    run = subprocess.run(["actionlint", *WORKFLOWS.glob("*.yml")], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout

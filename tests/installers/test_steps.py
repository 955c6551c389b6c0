import re

import package
import pytest
from dev import ROOT
from windows import installer

WORKFLOW = (ROOT / ".github" / "workflows" / "build.yml").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("step", "done"),
    [
        ("build", ["freeze", "pack"]),
        ("freeze", ["freeze"]),
        ("pack", ["pack"]),  # freezing again would undo the signing
        ("bundle", ["freeze", "try_bundle"]),
    ],
)
def test_what_each_step_does(step, done, monkeypatch):
    called = []
    for name in ("freeze", "pack", "try_bundle"):
        monkeypatch.setattr(installer, name, lambda *_, name=name: called.append(name))
    package.take_step(step, "windows", quick=False)
    assert called == done


def test_the_workflow_signs_the_folders_that_the_build_writes():
    folders = re.findall(r"files-folder: \$\{\{ github.workspace \}\}\\(\S+)", WORKFLOW)
    signed = [ROOT.joinpath(*folder.split("\\")) for folder in folders]
    assert signed == [installer.BUNDLE, installer.SETUP.parent]

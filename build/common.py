"""What the builds for all systems share."""

import runpy
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dev import ROOT, install_debian_packages, install_pinned, python_in

WORK, DIST = ROOT / ".work", ROOT / "dist"
SPEC = ROOT / "build" / "bundle" / "pilewise.spec"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
VERSION: str = runpy.run_path(str(ROOT / "engine" / "__init__.py"))["__version__"]
SUMMARY: str = PROJECT["project"]["description"]
# The folder beside the program that holds the rest. Uninstalling deletes it whole, so it does not
# have PyInstaller's usual name, which another program in the same folder could share.
CONTENTS = "_pilewise"
AWKWARD_NAME = "Сортировка 卡片 é"
MOST_MEGABYTES = 120
TIME_LIMIT_SECONDS = 1800


def run(*command: str | Path, **options: Any) -> subprocess.CompletedProcess:
    options = {"check": True, "timeout": TIME_LIMIT_SECONDS, "stdin": subprocess.DEVNULL} | options
    return subprocess.run([str(word) for word in command], **options)


def output(*command: str | Path, **options: Any) -> str:
    return run(*command, stdout=subprocess.PIPE, **options).stdout.decode(errors="replace")


def expect(true: object, claim: str) -> None:
    if not true:
        sys.exit(f"FAILED  {claim}")
    print(f"ok      {claim}", flush=True)


def emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


def install_requirements(*where: str | Path) -> None:
    """The program's dependencies and PyInstaller. Any other tool could slip into the bundle."""
    install_pinned(*where, "--requirements", "pyproject.toml", "--group", "freezer")


def freezing_python() -> Path:
    python = python_in(WORK / "freezer")
    install_requirements("--exact", "--python", python)
    return python


def pyinstaller_arguments(work: Path, recipe: Path = SPEC) -> list[str | Path]:
    """The frozen folder appears in `work`."""
    places: list[str | Path] = ["--workpath", work / "pyinstaller", "--distpath", work]
    return ["-m", "PyInstaller", "--noconfirm", "--log-level=WARN", *places, recipe]


def check_size(installer: Path) -> None:
    megabytes = installer.stat().st_size / 1e6
    claim = f"{installer.name} is {megabytes:.0f} MB, of at most {MOST_MEGABYTES}"
    expect(megabytes < MOST_MEGABYTES, claim)


@contextmanager
def virtual_display(*options: str | Path) -> Iterator[str]:
    """An X server of our own. Gives the value for DISPLAY."""
    install_debian_packages("xvfb")
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1366x768x24", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            assert server.stdout
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()

"""Wine in the place of Windows. Nothing here is needed on Windows, and nothing here is shipped."""

import getpass
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from common import WORK, emptied, install_requirements, output, run, virtual_display
from dev import install_debian_packages
from windows.host import Windows

HOME = WORK / "wine"
PYTHON, ICU, STAND_INS = HOME / "python", HOME / "icu", HOME / "stand-ins"
PYTHON_VERSION, ICU_VERSION = "3.11", "78"
# No offer to download Mono or Gecko, no entries in this desktop's menus, and no debugger, which
# would wait for ever after a crash.
SWITCHED_OFF = "mscoree,mshtml,winemenubuilder.exe,winedbg.exe="
ICU_FUNCTIONS_USER = PYTHON / "Lib/site-packages/PySide6/Qt6Core.dll"
COLOUR_FUNCTIONS = (
    "OpenColorProfileW", "CloseColorProfile", "WcsCreateIccProfile", "GetColorProfileFromHandle",
)  # fmt: skip


class Wine(Windows):
    def __init__(self, prefix: Path, display: str) -> None:
        self.prefix = prefix
        self.environment = os.environ | {
            "DISPLAY": display,
            "LC_ALL": "C.UTF-8",
            "WINEPREFIX": str(prefix),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": SWITCHED_OFF,
        }
        self.environment.pop("QT_QPA_PLATFORM", None)

    def python(self) -> Path:
        # Conda keeps SQLite and libffi here, and PyInstaller must find them.
        self.environment["WINEPATH"] = self.spell(PYTHON / "Library" / "bin")
        return PYTHON / "python.exe"

    def spell(self, path: Path) -> str:
        return "Z:" + str(path).replace("/", "\\")

    def run(self, *command: str | Path, cwd: Path | None = None) -> None:
        words = [self.spell(word) if isinstance(word, Path) else word for word in command]
        # Through pipes, because Python under Wine does not start if its output is a file.
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        done = run("wine", *words, env=self.environment, cwd=cwd, check=False, **pipes)
        print(done.stdout.decode(errors="replace"), end="", flush=True)
        done.check_returncode()
        if b"wine: Unhandled" in done.stdout:  # a child's crash does not show in the status
            sys.exit(f"FAILED  something crashed during {words[0]}")

    def folder(self, variable: str) -> Path:
        name = {"APPDATA": "Roaming", "LOCALAPPDATA": "Local"}[variable]
        return self.prefix / "drive_c" / "users" / getpass.getuser() / "AppData" / name

    def prepare(self) -> None:
        if not (ready := self.prefix / "ready").exists():
            self._run_unheard("wine", "wineboot", "--init")
            self._run_unheard("wine", "winecfg", "-v", "win10")
            run("wineserver", "--wait", env=self.environment)
            for library in STAND_INS.glob("*.dll"):
                target = self.prefix / "drive_c/windows/system32" / library.name
                target.unlink(missing_ok=True)  # it may be a link to Wine's own
                shutil.copyfile(library, target)
            ready.touch()
        self.environment["WINEDLLOVERRIDES"] += ";ucrtbase,mscms=n,b"
        # Wine 8's services.exe sometimes has a page fault as it shuts down, which is after every
        # command. So it stays up, and off our pipes, and any crash that `run` hears is ours.
        self._run_unheard("wineserver", "--persistent")
        self._run_unheard("wine", "cmd", "/c", "exit")

    def _run_unheard(self, *command: str) -> None:
        run(*command, env=self.environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


@contextmanager
def wine(fresh: bool) -> Iterator[Wine]:
    install_debian_packages("wine", "wine64", "binutils", "fonts-liberation")
    _fetch(PYTHON, f"python={PYTHON_VERSION}")
    _fetch(ICU, "--no-deps", f"icu={ICU_VERSION}")
    install_requirements(
        *("--target", PYTHON / "Lib" / "site-packages", "--python", sys.executable),
        *("--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON_VERSION),
        *("--only-binary", ":all:", "--link-mode", "copy"),
    )
    _make_stand_ins()
    with virtual_display() as display:
        host = Wine(emptied(HOME / "fresh") if fresh else HOME / "prefix", display)
        try:
            host.prepare()
            yield host
        finally:
            run("wineserver", "--kill", env=host.environment, check=False)  # this prefix's only


def _fetch(folder: Path, *package: str) -> None:
    """Conda's packages unpack without running a Windows installer."""
    if (folder / "conda-meta" / "history").exists():
        return
    if not shutil.which("micromamba"):
        sys.exit("Building for Windows on Linux needs micromamba: see docs/building.md.")
    where = ("--prefix", folder, "--root-prefix", HOME / "conda", "--platform", "win-64")
    run("micromamba", "create", "-qy", *where, "-c", "conda-forge", *package)


def _make_stand_ins() -> None:
    """For libraries that Windows 10 has, and that Wine 8 lacks or has only in part."""
    emptied(STAND_INS)
    shutil.copy(PYTHON / "ucrtbase.dll", STAND_INS)  # NumPy needs crealf
    _link("bcryptprimitives", {"ProcessPrng": "advapi32.SystemFunction036"})  # for calamine

    for part in ("uc", "dt"):
        shutil.copy(ICU / "Library" / "bin" / f"icu{part}{ICU_VERSION}.dll", STAND_INS)
    wanted = re.findall(r"\b(?:ucnv|UCNV)_\w+", output("objdump", "-p", ICU_FUNCTIONS_USER))
    _link("icuuc", {name: f"icuuc{ICU_VERSION}.{name}_{ICU_VERSION}" for name in wanted})

    (STAND_INS / "zero.s").write_text(".globl zero\nzero: xorl %eax, %eax; ret\n")
    run("as", "zero.s", "-o", "zero.o", cwd=STAND_INS)
    run("objcopy", "--only-section=.text", "-O", "pe-x86-64", "zero.o", cwd=STAND_INS)
    _link("mscms", dict.fromkeys(COLOUR_FUNCTIONS, "zero"), "zero.o")  # Qt: no colour profile


def _link(name: str, exports: dict[str, str], *objects: str) -> None:
    lines = [f"LIBRARY {name}.dll", "EXPORTS", *(f"{a} = {b}" for a, b in exports.items()), ""]
    (STAND_INS / f"{name}.def").write_text("\n".join(lines))
    dll = ["-m", "i386pep", "--shared", "--entry=0", "-o", f"{name}.dll"]
    run("ld", *dll, *objects, f"{name}.def", cwd=STAND_INS)

"""The Windows bundle and its Setup.exe."""

import os
import shutil
from pathlib import Path

from common import CONTENTS, DIST, VERSION, WORK, check_size, pyinstaller_arguments, run
from dev import install_debian_packages
from windows.host import windows

HOME = WORK / "windows"
BUNDLE = HOME / "Pilewise"
SETUP = DIST / f"Pilewise-{VERSION}-Setup.exe"


def freeze() -> None:
    """Its two .exe files can then be signed, before `pack`."""
    with windows() as host:
        host.run(host.python(), *pyinstaller_arguments(HOME))


def try_bundle() -> None:
    with windows(fresh=True) as host:
        host.run(_console_program(), "self-test")


def pack(quick: bool) -> None:
    install_debian_packages("nsis")
    _console_program()
    DIST.mkdir(exist_ok=True)
    values = {"BUNDLE": BUNDLE, "CONTENTS": CONTENTS, "VERSION": VERSION, "SETUP": SETUP}
    values |= {"ICON": HOME / "icons" / "pilewise.ico", "PACKER": "zlib" if quick else "lzma"}
    defines = [f"-D{name}={value}" for name, value in values.items()]
    if os.name != "nt":
        defines.append("-XTarget amd64-unicode")  # so that no 32-bit Wine is needed
    makensis = shutil.which("makensis") or _program_files() / "NSIS" / "makensis.exe"
    run(makensis, "-V2", "-INPUTCHARSET", "UTF8", *defines, Path(__file__).with_name("setup.nsi"))
    if not quick:
        check_size(SETUP)


def _console_program() -> Path:
    """A terminal prefers .com to .exe, so `pilewise` there is the copy that has a console."""
    program = BUNDLE / "pilewise.com"
    if (as_frozen := BUNDLE / "console.exe").exists():
        as_frozen.rename(program)
    return program


def _program_files() -> Path:
    return Path(os.environ["PROGRAMFILES(X86)"])

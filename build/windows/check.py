"""Setup.exe, tried out: install, self-test, upgrade and uninstall."""

import os
import shutil
import sys
import time

from common import AWKWARD_NAME, CONTENTS, emptied, expect
from windows.host import Windows, windows
from windows.installer import HOME, SETUP

TRIAL = HOME / "trial"
FOLDER = TRIAL / AWKWARD_NAME
UNINSTALL_KEY = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\Pilewise"
UNINSTALL_SECONDS = 120


def check() -> None:
    with windows(fresh=True) as host:
        shortcut = host.folder("APPDATA") / "Microsoft/Windows/Start Menu/Programs/Pilewise.lnk"
        if shortcut.exists():
            sys.exit("Pilewise is installed for this user, and the check would remove it.")
        emptied(TRIAL)
        # /D takes the rest of the command line, and no quotes.
        host.run(SETUP, "/S", *f"/D={host.spell(FOLDER)}".split(" "))
        expect(shortcut.exists(), "the Start menu has an entry")
        opener = f'"{host.spell(FOLDER / "Pilewise.exe")}" "%1"'
        expect(opener in _registry(host, r"Software\Classes\Pilewise.Study"), "studies open in it")

        _self_test(host)
        shutil.copy(FOLDER / CONTENTS / "resources" / "examples" / "beer.csv", FOLDER)
        host.run("cmd", "/c", "pilewise convert beer.csv mine.pilewise 2>said.txt", cwd=FOLDER)
        expect(b"mine.pilewise" in (FOLDER / "said.txt").read_bytes(), "a terminal runs commands")
        (FOLDER / "beer.csv").unlink()
        (FOLDER / "said.txt").unlink()

        (obsolete := FOLDER / CONTENTS / "obsolete.dll").touch()
        host.run(SETUP, "/S")
        expect(not obsolete.exists(), "an upgrade finds the older copy and replaces it")
        expect(_times_on_path(host) == 1, "it is on the Path, once")
        host.run(FOLDER / "pilewise.com", "summary", FOLDER / "mine.pilewise")

        _uninstall(host)
        expect([path.name for path in FOLDER.iterdir()] == ["mine.pilewise"], "only a study stays")
        expect(not shortcut.exists(), "the Start menu's entry is gone")
        expect(_times_on_path(host) == 0, "it is off the Path")
        if os.name != "nt":  # on Windows it would be someone's real Path
            _check_long_path(host)


def _self_test(host: Windows) -> None:
    """With the program that has no console, as a double click starts it."""
    report = TRIAL / "self-test.txt"
    try:
        host.run(FOLDER / "Pilewise.exe", "self-test", report)
    finally:
        expect(report.exists(), "the self-test wrote its report")
        print(report.read_text(encoding="utf-8").splitlines()[-1])


def _check_long_path(host: Windows) -> None:
    host.run("reg", "add", r"HKCU\Environment", "/v", "Path", "/d", "C:\\long;" * 1200, "/f")
    before = _registry(host, "Environment")
    host.run(SETUP, "/S")
    expect(r"Programs\Pilewise" in _registry(host, UNINSTALL_KEY), "Setup runs to its end")
    expect(_registry(host, "Environment") == before, "a Path too long for NSIS is left whole")


def _registry(host: Windows, key: str) -> str:
    host.run("reg", "export", rf"HKCU\{key}", exported := TRIAL / "exported.reg", "/y")
    return exported.read_text(encoding="utf-16").replace('\\"', '"').replace("\\\\", "\\")


def _times_on_path(host: Windows) -> int:
    """The registry exports the Path as the bytes of its UTF-16, over several lines."""
    exported = "".join(_registry(host, "Environment").replace("\\", "").split())
    return exported.count(host.spell(FOLDER).encode("utf-16-le").hex(","))


def _uninstall(host: Windows) -> None:
    """It hands over to a copy of itself and returns at once. Its own file is the last to go."""
    host.run(uninstaller := FOLDER / "Uninstall Pilewise.exe", "/S")
    deadline = time.monotonic() + UNINSTALL_SECONDS
    while uninstaller.exists() and time.monotonic() < deadline:
        time.sleep(0.2)

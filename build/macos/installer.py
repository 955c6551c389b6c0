"""Pilewise.app and its disk image."""

import os
import platform
from pathlib import Path

from common import (
    DIST,
    VERSION,
    WORK,
    check_size,
    emptied,
    freezing_python,
    pyinstaller_arguments,
    run,
)

HOME = WORK / "macos"
APP = HOME / "Pilewise.app"
IMAGE = DIST / f"Pilewise-{VERSION}-macos-{platform.machine()}.dmg"


def freeze() -> None:
    """PyInstaller signs the application: as MACOS_SIGNING_IDENTITY, or else ad hoc."""
    run(freezing_python(), *pyinstaller_arguments(HOME))


def self_test(app: Path) -> None:
    run(app / "Contents" / "MacOS" / "pilewise", "self-test")


def try_bundle() -> None:
    self_test(APP)


def pack(quick: bool) -> None:
    DIST.mkdir(exist_ok=True)
    volume = emptied(HOME / "volume")
    run("ditto", APP, volume / APP.name)
    (volume / "Applications").symlink_to("/Applications")
    packing = ["-fs", "HFS+", "-format", "UDZO" if quick else "ULMO"]
    run("hdiutil", "create", "-ov", "-volname", "Pilewise", "-srcfolder", volume, *packing, IMAGE)
    if identity := os.environ.get("MACOS_SIGNING_IDENTITY"):
        run("codesign", "--sign", identity, "--timestamp", IMAGE)
    if keychain := os.environ.get("MACOS_NOTARY_KEYCHAIN"):
        account = ["--keychain", keychain, "--keychain-profile", "pilewise"]
        run("xcrun", "notarytool", "submit", IMAGE, *account, "--wait")
        run("xcrun", "stapler", "staple", IMAGE)
    if not quick:
        check_size(IMAGE)

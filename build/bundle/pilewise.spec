"""The PyInstaller recipe for every system. build/package.py runs it."""
# ruff: noqa: E402

import os
import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.datastruct import Tree
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF

HERE, WORK = Path(CONF["specpath"]), Path(CONF["distpath"])
sys.path.insert(0, str(HERE.parent))

from bundle import contents
from bundle.icons import write_icons
from bundle.licences import write_licences
from common import CONTENTS
from dev import ROOT

found = Analysis(
    [str(HERE / "launcher.py")],
    pathex=[str(ROOT)],
    hiddenimports=[*contents.own_modules(), "_cffi_backend"],  # miniaudio loads that from C
    datas=contents.own_data(),
    excludes=contents.UNUSED_MODULES,
    hooksconfig={"matplotlib": {"backends": ["Agg", "SVG", "PDF"]}},
)
scripts = [entry for entry in found.scripts if entry[0] not in contents.UNWANTED_START_UP_HOOKS]
files = [entry for entry in found.binaries + found.datas if contents.is_wanted(*entry)]
write_icons(WORK / "icons")
write_licences((source for _, source, _ in [*scripts, *found.pure, *files]), WORK / "licences")
files += Tree(str(WORK / "licences"), "resources/licences")
modules = PYZ(found.pure)


def program(name: str, **options: object) -> EXE:
    return EXE(
        modules, scripts, name=name, exclude_binaries=True, contents_directory=CONTENTS, **options
    )


if sys.platform == "win32":
    from windows.version import version_resource

    looks = {"icon": str(WORK / "icons" / "pilewise.ico"), "version": version_resource()}
    programs = [program("Pilewise", console=False, **looks), program("console", **looks)]
elif sys.platform == "darwin":
    identity = os.environ.get("MACOS_SIGNING_IDENTITY") or None
    programs = [program("pilewise", console=False, codesign_identity=identity)]
else:
    programs = [program("pilewise")]
folder = COLLECT(*programs, files, name="Pilewise")

if sys.platform == "darwin":
    from macos.properties import IDENTIFIER, PROPERTIES

    icon = str(WORK / "icons" / "pilewise.icns")
    BUNDLE(
        folder, name="Pilewise.app", icon=icon, bundle_identifier=IDENTIFIER, info_plist=PROPERTIES
    )

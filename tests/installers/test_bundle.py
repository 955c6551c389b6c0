import sys
from pathlib import Path

import numpy
import PySide6
import pytest
from bundle import contents, licences
from bundle.icons import write_icons
from linux.dependencies import package_of
from macos.properties import PROPERTIES
from PIL import Image

from app.commands import COMMANDS
from engine.model.files import SUFFIX
from ui.flows import FILE_MENU
from ui.pages import PAGES

BUILD = Path(contents.__file__).parents[1]


def test_whatever_is_imported_by_name_is_bundled():
    named = {f"app.commands.{name.replace('-', '_')}" for name in COMMANDS}
    named |= {page.target.split(":")[0] for page in PAGES}
    named |= {f"ui.flows.{flow.target.split(':')[0]}" for group in FILE_MENU for flow in group}
    assert named <= set(contents.own_modules())


def test_examples_and_manual_go_where_the_program_looks():
    places = {Path(source).name: folder for source, folder in contents.own_data()}
    assert places["beer.csv"] == "resources/examples"
    assert places["docs"] == "resources/manual"


@pytest.mark.parametrize(
    ("destination", "source", "wanted"),
    [
        ("libxcb-cursor.so.0", "/lib/x86_64-linux-gnu/libxcb-cursor.so.0", True),
        ("libstdc++.so.6", "/lib/x86_64-linux-gnu/libstdc++.so.6", False),
        ("libreadline.so.8", "/usr/lib/x86_64-linux-gnu/libreadline.so.8", False),
        ("PySide6/plugins/platforms/qwindows.dll", "wheel", True),
        ("PySide6/Qt/plugins/platforms/libqcocoa.dylib", "wheel", True),
        ("PySide6/Qt/plugins/platforms/libqvnc.so", "wheel", False),
        ("PySide6/Qt6Network.dll", "wheel", False),
    ],
)
def test_which_libraries_are_carried(destination, source, wanted):
    assert contents.is_wanted(destination, source, "BINARY") == wanted


def test_licences_are_those_of_what_is_bundled(tmp_path):
    licences.write_licences([numpy.__file__, PySide6.__file__], tmp_path)
    parts = {path.name.split()[0]: path for path in tmp_path.iterdir() if path.is_dir()}
    assert set(parts) == {"Python", "numpy", "Qt"}
    assert "LESSER GENERAL PUBLIC LICENSE" in (parts["Qt"] / "LGPL-3.0.txt").read_text()
    assert any(b"NumPy Developers" in file.read_bytes() for file in parts["numpy"].iterdir())


def test_a_part_without_a_licence_stops_the_build(tmp_path, monkeypatch):
    monkeypatch.setattr(licences, "QT_TEXTS", [])
    monkeypatch.setattr(sys, "path", [str(Path(PySide6.__file__).parents[1])])
    with pytest.raises(SystemExit, match=r"Qt and PySide6 .* no licence"):
        licences.write_licences([PySide6.__file__], tmp_path)


def test_icons_are_drawn_in_every_format(tmp_path):
    write_icons(tmp_path)
    for suffix in ("ico", "icns", "png"):
        icon = Image.open(tmp_path / f"pilewise.{suffix}").convert("RGBA")
        assert icon.width >= 256
        assert icon.getpixel((0, 0))[3] == 0
        assert icon.getpixel((icon.width // 2, icon.height // 2))[3] == 255


@pytest.mark.parametrize(
    ("library", "package"),
    [
        ("libm.so.6", "libc6"),
        ("libEGL.so.1", "libegl1"),
        ("libX11.so.6", "libx11-6"),
        ("libgcc_s.so.1", "libgcc-s1"),
        ("libdbus-1.so.3", "libdbus-1-3"),
        ("libgthread-2.0.so.0", "libglib2.0-0"),
    ],
)
def test_debian_package_of_a_library(library, package):
    assert package_of(library) == package


def test_every_system_claims_the_suffix_of_studies():
    assert f'<glob pattern="*{SUFFIX}"/>' in (BUILD / "linux" / "pilewise.xml").read_text()
    assert f'Classes\\{SUFFIX}"' in (BUILD / "windows" / "setup.nsi").read_text()
    (declared,) = PROPERTIES["UTExportedTypeDeclarations"]
    assert declared["UTTypeTagSpecification"]["public.filename-extension"] == [SUFFIX[1:]]

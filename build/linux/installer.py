"""The Linux bundle, its .deb and its portable archive."""

import os
import platform
import shutil
import sys
from pathlib import Path

from common import (
    CONTENTS,
    DIST,
    SUMMARY,
    VERSION,
    WORK,
    check_size,
    emptied,
    freezing_python,
    output,
    pyinstaller_arguments,
    run,
    virtual_display,
)
from dev import QT_ON_DEBIAN, ROOT, install_debian_packages
from linux.dependencies import check_age, debian_dependencies, library_headers

HERE, HOME = Path(__file__).parent, WORK / "linux"
BUNDLE = HOME / "Pilewise"
ARCHITECTURE = {"x86_64": "amd64", "aarch64": "arm64"}[platform.machine()]
DEB = DIST / f"pilewise_{VERSION}_{ARCHITECTURE}.deb"
ARCHIVE = DIST / f"Pilewise-{VERSION}-linux-{platform.machine()}.tar.xz"
SHARED_FILES = {
    "applications/pilewise.desktop": HERE / "pilewise.desktop",
    "mime/packages/pilewise.xml": HERE / "pilewise.xml",
    "icons/hicolor/scalable/apps/pilewise.svg": ROOT / "resources" / "icons" / "pilewise.svg",
    "icons/hicolor/256x256/apps/pilewise.png": HOME / "icons" / "pilewise.png",
}


def freeze() -> None:
    install_debian_packages(*QT_ON_DEBIAN, "binutils")
    if sys.base_prefix == "/usr":  # Debian's own Python has its shared library in another package
        install_debian_packages(f"libpython3.{sys.version_info.minor}")
    run(freezing_python(), *pyinstaller_arguments(HOME))
    # Only Python itself: stripping breaks some of the libraries that come in wheels.
    contents = BUNDLE / CONTENTS
    run("strip", *contents.glob("libpython3*"), *contents.glob("**/lib-dynload/*.so"))


def try_bundle() -> None:
    print("The bundle depends on", debian_dependencies(BUNDLE), flush=True)
    with virtual_display() as display:
        on_screen = os.environ | {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb"}
        run(BUNDLE / "pilewise", "self-test", env=on_screen, cwd=HOME)


def pack(quick: bool) -> None:
    install_debian_packages("xz-utils")
    if not quick:
        check_age(library_headers(BUNDLE))
    DIST.mkdir(exist_ok=True)
    tree, level = _package_tree(), 0 if quick else 3  # higher levels take minutes more
    run("dpkg-deb", "--root-owner-group", "-Zxz", f"-z{level}", "--build", tree, DEB)
    packing = ["--owner=0", "--group=0", "--use-compress-program", f"xz -{level} -T0"]
    run("tar", "--create", *packing, "--file", ARCHIVE, "--directory", HOME, BUNDLE.name)
    if not quick:
        check_size(DEB)
        check_size(ARCHIVE)


def _package_tree() -> Path:
    """Debian's own triggers refresh the menus, icons and file types, so it has no scripts."""
    tree = emptied(HOME / "deb")
    shutil.copytree(BUNDLE, tree / "opt" / "pilewise", symlinks=True, copy_function=os.link)
    for name, source in SHARED_FILES.items():
        shutil.copyfile(source, _placed(tree / "usr" / "share" / name))
    _placed(tree / "usr/bin/pilewise").symlink_to("/opt/pilewise/pilewise")
    licences = f"/opt/pilewise/{CONTENTS}/resources/licences"
    _placed(tree / "usr/share/doc/pilewise/licences").symlink_to(licences)
    fields = {
        "Package": "pilewise",
        "Version": VERSION,
        "Architecture": ARCHITECTURE,
        "Maintainer": "The Pilewise project",
        "Installed-Size": output("du", "-sk", tree).split()[0],
        "Depends": debian_dependencies(BUNDLE),
        "Section": "science",
        "Priority": "optional",
        "Description": SUMMARY,
    }
    control = "".join(f"{name}: {value}\n" for name, value in fields.items())
    _placed(tree / "DEBIAN" / "control").write_text(control, encoding="utf-8")
    run("chmod", "-R", "u+w,go=u,go-w", tree)  # whatever the builder's umask
    return tree


def _placed(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path

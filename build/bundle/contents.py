"""What goes into the bundle, and what stays out."""

import re
from pathlib import Path, PurePath

from dev import ROOT

PACKAGES = ("app", "ui", "engine", "resources")
UNUSED_MODULES = [
    "readline",  # GPL
    "ssl", "_ssl", "_hashlib", "PySide6.QtNetwork",  # nothing touches the network
    "tkinter", "curses", "setuptools", "pkg_resources", "pydoc_data",
]  # fmt: skip
UNWANTED_START_UP_HOOKS = {
    "pyi_rth_mplconfig",  # would make matplotlib list the fonts anew at every start
    "pyi_rth_multiprocessing",  # slow, and the program starts no process of its own
}
_UNUSED_FILES = re.compile(
    r"""PySide6/(Qt/)?translations/
    | /plugins/(egldeviceintegrations|generic|networkinformation|tls|xcbglintegrations)/
    | /plugins/platforms/(lib)?q(direct2d|eglfs|linuxfb|minimal|vkkhrdisplay|vnc)
    | /plugins/imageformats/(lib)?q(icns|pdf|tga|wbmp)
    | Qt6?(EglFS|EglFs|Network|Pdf|Qml|Quick|VirtualKeyboard) | qtvirtualkeyboard | opengl32sw
    | mpl-data/(sample_data|images)/ | pyqtgraph/icons/peegee/
    | (^|/)(api-ms-win-[^/]*|ucrtbase)\.dll$  # part of Windows since version 10
    """,
    re.VERBOSE,
)
# Of a Linux system's libraries, those that a desktop may lack. The others must be the desktop's
# own, to match its graphics drivers, fonts and themes.
_CARRIED_LIBRARIES = re.compile(
    r"lib(python3|sqlite3|ffi|bz2|lzma|uuid|mpdec|xkbcommon"
    r"|xcb-(cursor|icccm|image|keysyms|render-util|shape|util|xinerama|xkb))"
)


def own_modules() -> list[str]:
    """All of them, since pages, flows and commands are imported by name."""
    paths = (path for package in PACKAGES for path in (ROOT / package).rglob("*.py"))
    names = (".".join(path.relative_to(ROOT).with_suffix("").parts) for path in paths)
    return sorted(name.removesuffix(".__init__") for name in names if "__main__" not in name)


def own_data() -> list[tuple[str, str]]:
    """Each file or folder, and the folder of the bundle that it goes to."""
    files = (path for package in PACKAGES for path in (ROOT / package).rglob("*"))
    data = (path for path in files if path.is_file() and path.suffix not in (".py", ".pyc"))
    placed = [(str(path), path.parent.relative_to(ROOT).as_posix()) for path in data]
    return [*placed, (str(ROOT / "docs"), "resources/manual")]


def is_wanted(destination: str, source: str, kind: str) -> bool:
    """Takes an entry of one of PyInstaller's tables of contents."""
    if kind == "BINARY" and is_from_linux_system(source):
        return bool(_CARRIED_LIBRARIES.match(Path(source).name))
    return not _UNUSED_FILES.search(PurePath(destination).as_posix())


def is_from_linux_system(source: str) -> bool:
    return source.startswith(("/lib/", "/lib64/", "/usr/lib/", "/usr/lib64/"))

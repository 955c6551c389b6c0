"""What the bundle needs of the system, read from its binaries."""

import re
import sys
from pathlib import Path

from common import expect, output

# What Ubuntu 22.04 has, the oldest system that docs/install.md names.
OLDEST = {"GLIBC_2": 35, "GLIBCXX_3.4": 30, "CXXABI_1.3": 13}
# Libraries whose package is not named by Debian's rule (libfoo.so.1 is in libfoo1).
_IRREGULAR = {
    r"(ld-linux.*|lib(c|dl|m|mvec|pthread|resolv|rt|util))\.so.*": "libc6",
    r"lib(gio|glib|gobject|gthread)-2\.0\.so\.0": "libglib2.0-0",
    r"libz\.so\.1": "zlib1g",
}
_LOADED_ONLY_IF_USABLE = {"libqgtk3.so"}
_KEYBOARD_LAYOUTS = "xkb-data"  # read by the libxkbcommon that is carried


def library_headers(bundle: Path) -> str:
    files = (path for path in bundle.rglob("*") if path.is_file())
    binaries = [p for p in files if _is_elf(p) and p.name not in _LOADED_ONLY_IF_USABLE]
    return output("objdump", "--private-headers", *binaries)


def check_age(headers: str) -> None:
    """Python and the carried libraries are the builder's, and may ask for a newer system."""
    for family, oldest in OLDEST.items():
        needed = _newest(family, headers)
        expect(needed <= oldest, f"it needs {family}.{needed}, of at most {family}.{oldest}")


def debian_dependencies(bundle: Path) -> str:
    """The value of the package's Depends field."""
    headers = library_headers(bundle)
    needed = set(re.findall(r"NEEDED\s+(\S+)", headers)) - {path.name for path in bundle.rglob("*")}
    if left_out := [name for name in needed if name.startswith("libQt")]:
        sys.exit(f"The bundle needs {', '.join(left_out)}, which bundle/contents.py leaves out.")
    glibc = _newest("GLIBC_2", headers)
    others = {*map(package_of, needed), _KEYBOARD_LAYOUTS} - {"libc6"}
    return ", ".join([f"libc6 (>= 2.{glibc})", *sorted(others)])


def package_of(library: str) -> str:
    for pattern, package in _IRREGULAR.items():
        if re.fullmatch(pattern, library):
            return package
    name, version = library.lower().replace("_", "-").split(".so.")
    return f"{name}-{version}" if name[-1].isdigit() else name + version


def _newest(family: str, headers: str) -> int:
    numbered = headers.replace("GLIBC_ABI_DT_RELR", "GLIBC_2.36")  # which brought it
    return max(map(int, re.findall(rf"{re.escape(family)}\.(\d+)", numbered)), default=0)


def _is_elf(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"

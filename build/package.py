"""Build an installer into dist/, or try one out. Needs only Python 3.11 or later.

build    freeze, then pack
freeze   freeze the program into one folder
pack     make the installer from that folder
bundle   freeze, then self-test the folder
check    install what is in dist/, self-test it and remove it
"""

import argparse
import sys
import time
from importlib import import_module
from subprocess import SubprocessError

BUILT_ON = {"linux": ["linux"], "windows": ["win32", "linux"], "macos": ["darwin"]}


def take_step(step: str, system: str, quick: bool) -> None:
    installer = import_module(f"{system}.installer")
    if step in ("build", "freeze", "bundle"):
        installer.freeze()
    if step in ("build", "pack"):
        installer.pack(quick)
    elif step == "bundle":
        installer.try_bundle()
    elif step == "check":
        import_module(f"{system}.check").check()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("step", choices=["build", "freeze", "pack", "bundle", "check"])
    parser.add_argument("system", choices=BUILT_ON)
    parser.add_argument("--quick", action="store_true", help="compress lightly, for a trial")
    arguments = parser.parse_args()
    if sys.platform not in BUILT_ON[arguments.system]:
        parser.error(f"Pilewise for {arguments.system} cannot be built on this system.")
    started = time.monotonic()
    try:
        take_step(arguments.step, arguments.system, arguments.quick)
    except SubprocessError as error:
        sys.exit(str(error))
    print(f"Done in {time.monotonic() - started:.0f} s.")


if __name__ == "__main__":
    main()

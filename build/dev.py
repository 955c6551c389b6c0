"""Set up a checkout, then run something in it. Needs only Python 3.11 or later.

python3 build/dev.py run [ARGUMENTS]    the program
python3 build/dev.py test [ARGUMENTS]   the tests
python3 build/dev.py exec COMMAND...    anything else, such as ruff or mypy
python3 build/dev.py pin [OPTIONS]      rewrite constraints.txt, with options such as --upgrade
"""

import importlib.util
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
UV_VERSION = "0.14.0"
UV_HOME = ROOT / ".work" / "uv"
ENVIRONMENT = ROOT / ".venv"
CONSTRAINTS = "constraints.txt"  # relative, since uv splits this option's value at spaces
QT_ON_DEBIAN = (
    "libegl1", "libgl1", "libdbus-1-3", "libfontconfig1", "libglib2.0-0", "libxkbcommon-x11-0",
    "libxcb-cursor0", "libxcb-icccm4", "libxcb-keysyms1", "libxcb-shape0", "libxcb-xinerama0",
    "libxcb-image0", "libxcb-render-util0", "fonts-dejavu-core",
)  # fmt: skip
COMMANDS = {"run": ["pilewise"], "test": ["python", "-m", "pytest"], "exec": []}


def install_debian_packages(*wanted: str) -> None:
    """Install whichever of the packages are missing. Other systems are left alone."""
    if not shutil.which("apt-get"):
        return
    query = ["dpkg-query", "-W", "-f=${db:Status-Status} ${Package} ${Provides}\n"]
    lines = subprocess.run(query, capture_output=True, text=True, check=True).stdout.splitlines()
    present = {word.strip(",") for x in lines if x.startswith("installed") for word in x.split()}
    if missing := [name for name in wanted if name not in present]:
        print("Installing system packages:", *missing, file=sys.stderr)
        apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        apt = apt if os.geteuid() == 0 else ["sudo", *apt]
        subprocess.run([*apt, "update"], check=True, stdout=sys.stderr)
        install = ["install", "-y", "--no-install-recommends", *missing]
        subprocess.run([*apt, *install], check=True, stdout=sys.stderr)


def install_uv() -> Path:
    """A private copy of uv, so that nothing outside the checkout changes."""
    scripts = UV_HOME / ("Scripts" if os.name == "nt" else "bin")
    if not shutil.which("uv", path=scripts):
        if importlib.util.find_spec("ensurepip") is None:
            install_debian_packages("python3-venv")
        subprocess.run([sys.executable, "-m", "venv", UV_HOME], check=True)
        pip = [str(scripts / "python"), "-m", "pip", "install", "-q", f"uv=={UV_VERSION}"]
        subprocess.run(pip, check=True, stdout=sys.stderr)
    return scripts / "uv"


def uv(*arguments: str | Path) -> None:
    subprocess.run([install_uv(), "-q", *arguments], check=True, cwd=ROOT, stdout=sys.stderr)


def install_pinned(*arguments: str | Path) -> None:
    """Whatever the arguments ask for, in the versions of constraints.txt."""
    pins = ["--constraints", CONSTRAINTS, "--build-constraints", CONSTRAINTS]
    uv("pip", "install", *pins, *arguments)


def python_in(environment: Path) -> Path:
    """Makes the environment, unless it is there and comes from the Python that is running."""
    python = environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    settings = environment / "pyvenv.cfg"
    version = f"version_info = {platform.python_version()}"
    if not python.exists() or version not in settings.read_text(encoding="utf-8").splitlines():
        uv("venv", "--clear", "--python", sys.executable, environment)
    return python


def pin(*options: str) -> None:
    """For every system. Pins that still fit are kept. The header could name a private registry."""
    wanted = ["pyproject.toml", "--group", "dev", "--group", "wheel"]
    form = ["--universal", "--python-version", "3.11", "--no-header", "--no-annotate"]
    uv("pip", "compile", *wanted, *form, "--output-file", CONSTRAINTS, *options)


def run_in_environment(command: list[str], folder: Path | None) -> int:
    install_debian_packages(*QT_ON_DEBIAN)
    install_pinned("--python", python_in(ENVIRONMENT), "--editable", ".", "--group", "dev")
    inside = [str(install_uv()), "run", "--no-sync", "--project", str(ROOT)]
    return subprocess.run([*inside, *command], cwd=folder).returncode


def main() -> int:
    match sys.argv[1:]:
        case ["pin", *options]:
            pin(*options)
            return 0
        case [name, *rest] if name in COMMANDS:
            return run_in_environment([*COMMANDS[name], *rest], None if name == "run" else ROOT)
    sys.exit(__doc__)


if __name__ == "__main__":
    sys.exit(main())

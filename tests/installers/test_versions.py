import re
from importlib.metadata import version

import pytest
from common import PROJECT
from dev import CONSTRAINTS, ROOT
from linux.dependencies import check_age
from macos.properties import PROPERTIES
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

PINS = [Requirement(line) for line in (ROOT / CONSTRAINTS).read_text().splitlines()]
HERE = {pin.name: pin for pin in PINS if not pin.marker or pin.marker.evaluate()}
DEPENDENCIES = [Requirement(line) for line in PROJECT["project"]["dependencies"]]


def test_constraints_are_exact_versions_and_no_addresses():
    assert all([part.operator for part in pin.specifier] == ["=="] for pin in PINS)


def test_every_tool_is_pinned():
    groups = PROJECT["dependency-groups"].values()
    assert {name for group in groups for name in group if isinstance(name, str)} <= set(HERE)


@pytest.mark.parametrize("dependency", DEPENDENCIES, ids=lambda dependency: dependency.name)
def test_a_dependency_has_a_lower_bound_and_is_installed_as_pinned(dependency):
    installed = version(dependency.name)
    assert [part.operator for part in dependency.specifier] == [">="]
    assert installed in dependency.specifier
    assert installed in HERE[canonicalize_name(dependency.name)].specifier


def test_every_package_says_that_it_is_typed():
    for package in PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]:
        assert (ROOT / package / "py.typed").exists()


def test_the_manual_names_the_macos_that_the_application_asks_for():
    text = (ROOT / "docs" / "install.md").read_text(encoding="utf-8")
    assert set(re.findall(r"macOS ([\d.]+) or", text)) == {PROPERTIES["LSMinimumSystemVersion"]}


def test_a_bundle_that_ubuntu_22_can_run_is_accepted():
    check_age("GLIBC_2.4 GLIBC_2.35 GLIBC_2.2.5 GLIBCXX_3.4.9 GLIBCXX_3.4.30 CXXABI_1.3.13")


@pytest.mark.parametrize(
    "needed", ["GLIBC_2.36", "GLIBC_ABI_DT_RELR", "GLIBCXX_3.4.32", "CXXABI_1.3.15"]
)
def test_a_bundle_too_new_for_ubuntu_22_is_refused(needed):
    with pytest.raises(SystemExit, match="FAILED"):
        check_age(f"GLIBC_2.4 {needed}")

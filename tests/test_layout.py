"""The shape of the package."""

import pkgutil
from importlib import import_module

import pytest

from tests.conftest import ROOT
from tests.released.recording import PACKAGES


@pytest.mark.parametrize("suffix", PACKAGES)
def test_no_module_would_shadow_a_public_name(suffix):
    package = import_module(f"pokermodel{suffix}")
    modules = pkgutil.iter_modules(getattr(package, "__path__", []))
    assert {module.name for module in modules} & set(package.__all__) == set()


def test_each_folder_of_tests_mirrors_a_package():
    folders = {path.parent.relative_to(ROOT / "tests") for path in ROOT.glob("tests/*/test_*.py")}
    assert {str(folder) for folder in folders if not (ROOT / "pokermodel" / folder).is_dir()} == {"released"}

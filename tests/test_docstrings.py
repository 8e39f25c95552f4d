"""The examples in docstrings give what they show."""

import doctest
import re
from importlib import import_module

import pytest

from tests.conftest import ROOT

MODULES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts)
    for path in sorted(ROOT.glob("pokermodel/**/*.py"))
    if re.search(r"^ *>>> ", path.read_text(encoding="utf-8"), re.MULTILINE)
]


@pytest.mark.parametrize("name", MODULES)
def test_the_examples_give_what_they_show(name):
    result = doctest.testmod(import_module(name), optionflags=doctest.ELLIPSIS, verbose=False)
    assert result.attempted and not result.failed

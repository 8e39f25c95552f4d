"""A first compile is shared with one helper process, which never outlives it."""

import os
import subprocess
import sys

import pytest

from pokermodel.base.slices import usable_cores

PARTS = """
import os, time
from pathlib import Path
from pokermodel._compile import Struct, compiled

class Tally(Struct):
    count: int

@compiled
def add(tally: Tally) -> None:
    tally.count += 2

def rest():
    Path("helper.tmp").write_text(str(os.getpid()))
    os.replace("helper.tmp", "helper")
    time.sleep(600)
"""
SCRIPT = """
import os, time, psutil, parts
from pokermodel._compile import compiling_beside

with compiling_beside(parts.add, parts.rest):
    helpers = psutil.Process().children()
    while helpers and not os.path.exists("helper"):
        time.sleep(0.01)
    parts.add(tally := parts.Tally())
print(len(helpers), len(psutil.Process().children()), tally.count, len(parts.add.dispatcher.signatures))
"""


@pytest.mark.skipif(usable_cores() < 2, reason="There is no second core.")
def test_only_a_first_compile_has_a_helper(tmp_path):
    (tmp_path / "parts.py").write_text(PARTS)
    settings = os.environ | {"POKERMODEL_CACHE": str(tmp_path / "cache"), "NUMBA_DISABLE_JIT": "0"}
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", SCRIPT], cwd=tmp_path, env=settings, timeout=120
        ).split()
        for _ in range(2)
    )
    assert (first, second) == (b"1 0 2 1".split(), b"0 0 2 1".split())

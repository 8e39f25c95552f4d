import gc
import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from pokermodel.cli import main
from pokermodel.game.rules import GAMES
from pokermodel.learning.rule import RULES
from pokermodel.strategies.strategy import DEFINED

ROOT = Path(__file__).parent.parent
os.environ["PYTHONPATH"] = str(ROOT)  # Subprocesses test this checkout too.
gc.set_threshold(20_000)  # By default Python looks for garbage at every 700th new object.

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


def pytest_collection_finish():
    """The imported libraries and the tests last to the end, so garbage collection may skip them."""
    gc.freeze()


class Finished(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Run a `pokermodel` command in this process."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Finished(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(autouse=True)
def forget_strategies():
    """A strategy, rule or game that a test defines or loads is unknown to the next test."""
    known = [(classes, dict(classes)) for classes in (DEFINED, RULES, GAMES)]
    yield
    for classes, before in known:
        classes.clear()
        classes.update(before)

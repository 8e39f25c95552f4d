"""Saving a strategy's fields as bytes, to compare its states and to go back to one."""

import io
import pickle
import random
from types import FunctionType
from typing import Any

import numpy as np

from pokermodel.strategies.probes.draws import DrawTree
from pokermodel.strategies.view import View

_GENERATORS = (random.Random, np.random.Generator, np.random.RandomState)
_PROTOCOL = 4


def _kept(number: int) -> Any:
    """Stands in a snapshot for an object that is not copied."""


class Snapshots:
    """Pickles that stay in this process. Code, views and what cannot be pickled are kept, not copied."""

    def __init__(self) -> None:
        self.kept: dict[int, Any] = {}
        self.generators: list[Any] = []
        self.owner: object = None  # A field that leads back to its strategy leads to the copy's.
        self.seeking_generators = False

    def save(self, value: Any, owner: object) -> bytes:
        self.owner, saver = owner, _Saver(file := io.BytesIO(), _PROTOCOL)
        saver.snapshots = self
        saver.dump(value)
        return file.getvalue()

    def load(self, saved: bytes, owner: object) -> Any:
        self.kept[0], loader = owner, _Loader(io.BytesIO(saved))
        loader.snapshots = self
        return loader.load()

    def find_generators(self, owner: object) -> None:
        """The random generators that it holds are sources of chance from now on, and no part of its state."""
        self.seeking_generators = True
        self.save(vars(owner), owner)
        self.seeking_generators = False

    def seed_generators(self, key: int) -> None:
        for number, generator in enumerate(self.generators, key):
            if isinstance(generator, np.random.Generator):
                generator.bit_generator.state = type(generator.bit_generator)(number % 2**32).state
            else:
                generator.seed(number % 2**32)

    def generator_states(self) -> bytes:
        return pickle.dumps([random.getstate(), np.random.get_state(legacy=False), self.generators])


class _Saver(pickle.Pickler):
    snapshots: Snapshots

    def reducer_override(self, value: Any) -> Any:
        snapshots = self.snapshots
        if value is _kept:
            return NotImplemented
        if value is snapshots.owner:
            return _kept, (0,)
        if id(value) not in snapshots.kept and not isinstance(value, type | FunctionType | View | DrawTree):
            try:
                recipe = value.__reduce_ex__(_PROTOCOL)
            except Exception:  # A file, a lock or a module, for instance.
                recipe = ""
            if recipe and snapshots.seeking_generators and isinstance(value, _GENERATORS):
                snapshots.generators.append(value)
            elif not isinstance(recipe, str):
                return recipe
        snapshots.kept[id(value)] = value
        return _kept, (id(value),)


class _Loader(pickle.Unpickler):
    snapshots: Snapshots

    def find_class(self, module: str, name: str) -> Any:
        return self.snapshots.kept.__getitem__ if module == __name__ else super().find_class(module, name)

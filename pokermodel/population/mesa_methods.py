"""The methods of Mesa's `Model` that have to reach the run: its random numbers, and its agents' ids."""

from typing import Any

import mesa
import numpy as np

from pokermodel.base.errors import InputError
from pokermodel.base.rng import LARGEST_SEED, run_key
from pokermodel.population.agents import PokerAgent
from pokermodel.population.mesa_versions import MesaModel, settings_of
from pokermodel.population.roster import Roster
from pokermodel.population.run import Run
from pokermodel.population.scenario.scenario import Scenario, as_scenario, parse_setting

Seed = int | np.random.Generator | np.random.SeedSequence
_OPTIONS = ("run", "rng", "agent_class", "model_reporters", "agent_reporters", "agent_data", "compiled")


class ModelOfRun(MesaModel):
    """A Mesa model whose state is in a `Run`. Each run of a seed has its own `random` and `rng`."""

    _roster: Roster

    def __init__(self, run: Run) -> None:
        self._run = run
        super().__init__(rng=self._mesa_seed(run.scenario.seed or 0))

    def _mesa_seed(self, seed: int) -> int:
        return run_key(seed, self._run.index) & LARGEST_SEED if self._run.index else seed

    def reset_rng(self, rng: Seed | None = None) -> None:
        """Go back to the last seed, or take a new one, which also decides all play from the next round on."""
        if rng is None:  # Mesa 3.3 would take a fresh seed.
            self.rng = np.random.default_rng()
            self.rng.bit_generator.state = self._rng
        else:
            self._run.reseed(seed := seed_from(rng))
            super().reset_rng(self._mesa_seed(seed))

    def reset_randomizer(self, seed: int | None = None) -> None:
        """As in Mesa. A new seed also decides the cards and every other draw, from the next round on."""
        if seed is not None:
            self._run.reseed(seed := seed_from(seed))
        super().reset_randomizer(None if seed is None else self._mesa_seed(seed))

    def register_agent(self, agent: mesa.Agent) -> None:
        """A player has the id of its row. Any other agent takes the next, which no newborn will get."""
        if not isinstance(agent, PokerAgent):
            self._run.now.last_id += 1
            self._register_as(agent, self._run.now.last_id)
        else:
            self._register_as(agent, agent._row["unique_id"].item(), listed=not agent._stands_in)

    def deregister_agent(self, agent: mesa.Agent) -> None:
        """A player that is taken out of `agents` leaves the game too."""
        if isinstance(agent, PokerAgent):
            self._roster.retire(agent)
        super().deregister_agent(agent)

    def __getstate__(self) -> dict[str, Any]:
        """Ancestors go first, oldest first. Reached from their children, they would overflow the stack."""
        return {"_ancestors": self._roster.ancestors(), **vars(self)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        del self._ancestors


def scenario_from(scenario: Any, rng: Seed | None, settings: dict[str, Any]) -> Scenario:
    """What a model is asked to run, however Mesa's tools pass it."""
    if (mesas := settings_of(scenario)) is not None:
        scenario, settings = None, mesas | settings
    if rng is not None:
        if settings.get("seed") not in (None, seed := seed_from(rng)):
            raise InputError("seed and rng are two names for one thing. Give only one.")
        settings["seed"] = seed
    return as_scenario(scenario, settings, _OPTIONS)


def seed_from(rng: Seed) -> int:
    """The seed that Mesa's `rng` argument stands for."""
    if isinstance(rng, np.random.Generator | np.random.BitGenerator | np.random.SeedSequence):
        return int(np.random.default_rng(rng).integers(LARGEST_SEED))
    return parse_setting("seed", rng)

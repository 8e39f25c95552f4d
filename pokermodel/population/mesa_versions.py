"""What differs between the versions of Mesa that we support, so that the model need not know."""

import sys
from typing import Any

import mesa


class MesaModel(mesa.Model):
    """`mesa.Model`, behaving alike from Mesa 3.3 to 3.5."""

    def _do_step(self) -> None:
        """Mesa 3.5 schedules the next step only if this one returns, so schedule it after an error too."""
        try:
            super()._do_step()
        except BaseException:
            self._default_schedule._schedule_next(self.time + 1)
            raise

    def _wrapped_step(self) -> None:
        """Mesa 3.3's `batch_run` reports up to the step before the last, so count one more when we stop."""
        super()._wrapped_step()
        if not self.running and not hasattr(self.datacollector, "_collection_steps"):
            caller = sys._getframe(1)
            if (
                caller.f_globals["__name__"] == "mesa.batchrunner"
                and self.steps <= caller.f_locals["max_steps"]
            ):
                self.steps += 1

    def _register_as(self, agent: mesa.Agent, unique_id: int, *, listed: bool = True) -> None:
        """Give a new agent this id instead of Mesa's, and put it among `agents` if it is to be `listed`."""
        # Mesa 3.3 has just numbered it from a global counter, which would keep the model in memory.
        getattr(mesa.Agent, "_ids", {}).pop(self, None)
        agent.unique_id = self.agent_id_counter = unique_id  # Later versions number it from this one.
        if listed:
            super().register_agent(agent)

    def _count_steps(self, steps: int) -> None:
        """Move Mesa's clock on, for steps that were taken without calling `step`."""
        self.steps += steps
        if hasattr(self, "time"):  # From Mesa 3.4.
            self.time += steps
        if hasattr(self, "_default_schedule"):  # From Mesa 3.5, the next step is an event with a time.
            self._default_schedule._current_event.time += steps


def settings_of(scenario: Any) -> dict[str, Any] | None:
    """The settings in one of Mesa's own scenarios, which `SolaraViz` passes at a Reset from Mesa 3.5 on."""
    if not any(kind.__module__.startswith("mesa.") for kind in type(scenario).__mro__):
        return None
    return {"seed" if name == "rng" else name: value for name, value in scenario if value is not None}

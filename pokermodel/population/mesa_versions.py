"""What differs between the versions of Mesa that we support, so that the model need not know."""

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

    def _count_steps(self, steps: int) -> None:
        """Move Mesa's clock on, for steps that were taken without calling `step`."""
        self.steps += steps
        if hasattr(self, "time"):  # From Mesa 3.4.
            self.time += steps
        if hasattr(self, "_default_schedule"):  # From Mesa 3.5, the next step is an event with a time.
            self._default_schedule._current_event.time += steps


def drop_id_counter(model: mesa.Model) -> None:
    """Mesa 3.3 numbers agents with a global counter for each model, which would keep the model in memory."""
    getattr(mesa.Agent, "_ids", {}).pop(model, None)

"""The menu that draws the population's exploitability, or drops a best reply into it."""

from collections.abc import Callable

import solara

from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.population.exploitability import Exploitability
from pokermodel.dashboard.pages.population.invasion import check_invadable, plan_invasion
from pokermodel.dashboard.pages.population.session import LiveSession
from pokermodel.dashboard.widgets.layout import Child
from pokermodel.dashboard.widgets.tab import call_browser


def use_best_replies(session: LiveSession) -> tuple[solara.Element, list[Child]]:
    """The menu, and what it shows above the charts."""
    drawn, set_drawn = ui.use_kept("exploitability drawn", False)
    asking, set_asking = solara.use_state(False)

    def ask() -> None:
        ui.check_fields()
        check_invadable(session)
        call_browser("pauseRun")
        set_asking(True)

    actions = {f"{'Hide' if drawn else 'Draw'} exploitability": lambda: set_drawn(not drawn)}
    return ui.Menu("Exploit", {**actions, "Drop in a best reply…": ask}), [
        Exploitability(session.scenario, session.backdrop.pinned_scenario) if drawn else None,
        _Invade(session, lambda: set_asking(False)) if asking else None,
    ]


@solara.component
def _Invade(session: LiveSession, close: Callable[[], None]) -> solara.Element:
    labels, present = session.scenario._labels, session.history.present
    alive = int(present["alive"].sum())
    target, set_target = solara.use_state(labels[int(present["share"].argmax())])
    agents, set_agents = solara.use_state(max(alive // 5, 1))
    job = ui.use_job()

    def start() -> None:
        ui.check_fields()
        job.start(plan_invasion(session, target, agents))

    def show() -> None:
        if job.result:
            if job.result.replaces is session.scenario:  # Back may have opened another meanwhile.
                session.go_on_with(job.result.history)
                ui.notify(job.result.message)
            close()

    solara.use_effect(show, [id(job.result)])
    return ui.Dialog(
        "Drop in a best reply",
        ui.Text(
            "Agents, drawn at random, switch to the strategy that wins the most from the one you choose."
        ),
        ui.Row(
            ui.Select("Best reply to", target, set_target, labels, disabled=job.running),
            ui.NumberField(
                "Agents who switch", agents, set_agents, least=1, most=alive, disabled=job.running
            ),
        ),
        ui.Text("Whether it spreads depends on the learning rule. Reset and Share repeat it.", muted=True),
        ui.JobStatus(job, "Finding the reply, and dealing the run again"),
        None if job.running else ui.Row(ui.Button("Drop it in", start, kind="primary")),
        on_close=close,
    )

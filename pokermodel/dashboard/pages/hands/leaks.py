"""The panel that shows what a best reply wins from a strategy: how much, where, and our advice."""

import solara

from pokermodel.analysis.solution import Assessment, solve
from pokermodel.charts.hands import leaks_chart
from pokermodel.dashboard import widgets as ui
from pokermodel.game.rules import parse_game
from pokermodel.strategies.component import split_list
from pokermodel.strategies.probes.warm_up import learning_remark
from pokermodel.strategies.registry import label_in


@solara.component
def Leaks(game: str, strategies: str, depth: int) -> solara.Element:
    listed, (chosen, choose) = split_list(strategies, ";"), ui.use_kept("hands measured", "")
    strategy, is_small = chosen if chosen in listed else listed[-1], parse_game(game).solvable
    job = ui.use_job("leaks", settings=(game, strategy, depth))

    def start() -> None:
        job.start(lambda report: solve(game, stack_bb=depth, strategy=strategy, progress=report))

    return ui.Panel(
        "Where it loses",
        ui.Row(
            ui.Select(
                "Strategy to measure",
                strategy,
                choose,
                {text: label_in(text) for text in listed},
                hide_label=True,
            ),
            ui.Button("Find the leaks", start, kind="primary", disabled=job.running),
        ),
        ui.JobStatus(job, "Finding the best reply" if is_small else "Playing the best reply, in per cent"),
        ui.JobResult(job, _Found(job.result) if job.result else None, again=start, fields=set()),
        help="A best reply knows the strategy, but not its cards. The game and stacks are those above."
        + " In this game it has to play many hands, which takes a minute or more." * (not is_small),
    )


@solara.component
def _Found(found: Assessment) -> solara.Element:
    is_chart = bool(found.leaks) and found.unit == "big blinds"
    chart = solara.use_memo(lambda: leaks_chart(found) if is_chart else None, [found])
    settings = {"game": found.game, "strategy": found.strategy, "stack_bb": found.stack_bb}
    figure, note = f"{'≥ ' * (not found.exact)}{found.exploitability:.3f}", f"{found.unit} a hand"
    if found.losses:
        where = ui.Table(*found.loss_table())
        key = f"Its losses in {note}, over {found.hands:,} hands, with 95% intervals. Below 0 is a gain."
        note += f", with a standard error of {found.stderr:.3f}"
    else:
        rows = [[card, f"{leak:z.3f}"] for card, leak in found.leaks.items()]
        where = ui.Table(["card", f"leak, in {found.unit}"], rows)
        key = "How much less each hand earns against the best reply than in equilibrium."
    return ui.Columns(
        ui.Stack(
            ui.Stat(f"Exploitability of {found.strategy} in {found.game}", figure, note),
            ui.Text(found.advice or "No leak stands out."),
            ui.Note(learning_remark() * found.learns),
        ),
        ui.Stack(
            ui.Chart(chart, "Leaks", made_by=lambda: {"settings": settings}, fit=False) if chart else where,
            ui.Text(key, muted=True),
        )
        # Against a sound strategy many replies do as well, and each would blame other hands.
        if found.advice or found.losses
        else None,
        least=400,
    )

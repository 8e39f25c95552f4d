"""What `pokermodel decide` prints and writes, and its poker trees. These need slow imports."""

from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any

from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.base.rng import draw_seed
from pokermodel.cli.output import print_json, print_message, print_table
from pokermodel.decisions.checks import Prior
from pokermodel.decisions.deciding import Solution
from pokermodel.decisions.poker_trees import counted_prior, kuhn_tree, prior_from_counts, river_tree
from pokermodel.decisions.tables import Table
from pokermodel.decisions.trees import Tree
from pokermodel.decisions.working import (
    Comparison,
    TextTable,
    answers,
    disputes,
    dominance,
    score_frame,
    working_tables,
)
from pokermodel.files.writing import table_bytes, write_file

_LISTED_SIDE_BY_SIDE, _LISTED_ALONE = 24, 200
_SMALL_TABLE = 2_000  # Cells. A larger table's working is printed only on request.


def sheets(found: Comparison, *, working: bool) -> list[TextTable]:
    """The tables to print. The answers come after the working, so that they stay on the screen."""
    problem = found.problem
    is_small = isinstance(problem, Table) and len(problem.acts) * len(problem.states) <= _SMALL_TABLE
    shown = list(working_tables(found)) if working or is_small else []
    if isinstance(problem, Table):
        shown += [dominance(problem)] if len(problem.acts) <= limits.COMPARED_ACTS.most else []
        return [*shown, answers(found, len(problem.acts))]
    most = _LISTED_ALONE if len(found.criteria) == 1 else _LISTED_SIDE_BY_SIDE
    return [*shown, answers(found, most), disputes(found)]


def as_json(found: Comparison) -> dict[str, Any]:
    form = next(iter(found.solutions.values())).form
    main = found.in_form(form)
    report: dict[str, Any] = {
        "best": list(dict.fromkeys(name for one in main for name in one.best)),
        "form": form,
    }
    if len(found.criteria) == 1:
        report |= _solution_json(main[0])
    report["solutions"] = [_solution_json(solution) for solution in found.solutions.values()]
    report["unsolved"] = [
        {"criterion": name, "form": form, "reason": reason} for (name, form), reason in found.refusals.items()
    ]
    if isinstance(table := found.problem, Table):
        report["states"] = table.states
        report["regrets"] = {act: list(map(float, row)) for act, row in table.regrets().items()}
        if len(table.acts) <= limits.COMPARED_ACTS.most:
            report["dominated"] = [dominated._asdict() for dominated in table.dominated()]
    return report


def _solution_json(solution: Solution) -> dict[str, Any]:
    return {
        "criterion": solution.criterion,
        "form": solution.form,
        "best": solution.best,
        "count": solution.count if solution.count < 10**300 else None,
        "value": float(solution.value),
        "exact_value": str(solution.value),
        **_scores_json(solution.scores),
        "steps": [
            {"path": step.path, "kept": step.kept, **_scores_json(step.scores)} for step in solution.steps
        ],
    }


def _scores_json(scores: Mapping[str, Fraction]) -> dict[str, Any]:
    return {
        "scores": {name: float(score) for name, score in scores.items()},
        "exact_scores": {name: str(score) for name, score in scores.items()},
    }


def write_files(found: Comparison, out: Path | None, plot: Path | None) -> None:
    if plot:
        from pokermodel.charts.decisions import comparison_chart
        from pokermodel.charts.saving import save_chart

        save_chart(comparison_chart(found), plot)
    if out:
        write_file(out, table_bytes(score_frame(found), out.suffix))


def print_all(found: Comparison, report: list[TextTable] | dict[str, Any]) -> None:
    if isinstance(report, dict):
        print_json(report)
    else:
        for index, sheet in enumerate(sheet for sheet in report if sheet.rows):
            print(f"\n{sheet.title}" if index else sheet.title)
            print_table(sheet.header, sheet.rows, sheet.text_columns)
    for reason in dict.fromkeys(found.refusals.values()):
        print_message(f"Not solved: {reason}")


_HANDS = 1000


def poker_tree(
    kind: str, prior: Prior | None, counts: str | None = None, against: str | None = None, **options: Any
) -> Tree:
    """`options` are the flags that were given."""
    if [prior, counts, against].count(None) < 2:
        raise InputError("Give only one of --prior, --counts and --against.")
    if kind == "river" and not {"hand", "board"} <= options.keys():
        raise InputError("A river needs cards, like --hand AdQc --board 3h4cJh8s2d.")
    source = {name: options.pop(name) for name in ("hands", "seed", "history") if name in options}
    if against is not None and kind == "kuhn":
        prior = _played(against, **source, **options)
    elif against is not None:
        prior = _recorded(against, source.get("history"), options.get("seat", 1))
    elif source:
        raise InputError(f"--{min(source)} goes with --against.")
    elif counts is not None:
        prior = prior_from_counts(counts)
    return kuhn_tree(prior=prior, **options) if kind == "kuhn" else river_tree(prior=prior, **options)


def _played(strategy: str, hands: int = _HANDS, seed: int | None = None, **game: Any) -> Prior:
    from pokermodel.experiments.replies import moves_seen

    seed = draw_seed() if seed is None else seed
    return _counted(moves_seen(strategy, hands, seed, **game), f"hands, with seed {seed}")


def _recorded(player: str, history: Path | None, seat: int) -> Prior:
    from pokermodel.experiments.replies import river_moves
    from pokermodel.game.histories.reader import read_hands

    if history is None:
        raise InputError(
            "On a river, --against names a player in a hand history. Give the file as --history."
        )
    skipped: list[InputError] = []
    hands = read_hands(history, on_error=skipped.append)
    if skipped and not hands:
        raise skipped[0]
    if skipped:
        print_message(f"Skipped {len(skipped):,} hands. The first: {skipped[0]}")
    return _counted(river_moves(hands, player, seat), "rivers")


def _counted(moves: list[tuple[str, ...]], source: str) -> Prior:
    prior = counted_prior(moves)
    chances = ", ".join(f"{reply} {chance}" for reply, chance in prior.items())
    print_message(f"The prior from {len(moves):,} {source}: {chances}.")
    return prior

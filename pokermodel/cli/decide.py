"""`pokermodel decide`: the criteria on a table, a tree, Kuhn poker or a hold'em river."""

from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any

import typer

from pokermodel import charts
from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.base.names import normalise
from pokermodel.base.rng import draw_seed
from pokermodel.base.settings import parse_number
from pokermodel.base.text import TextTable
from pokermodel.cli.options import PluginFlag, flag, out_flag, plot_flag
from pokermodel.cli.output import JsonFlag, print_blocks, print_json, print_message
from pokermodel.decisions.deciding import CRITERIA, FORMS, Problem, Solution
from pokermodel.decisions.poker_trees import counted_prior, kuhn_tree, prior_from_counts, river_tree
from pokermodel.decisions.reading import read_problem
from pokermodel.decisions.tables import Prior, Table
from pokermodel.decisions.trees import Tree
from pokermodel.decisions.working import (
    Comparison,
    answers,
    compare,
    disputes,
    dominance,
    score_frame,
    working_tables,
)
from pokermodel.experiments.replies import moves_seen, river_moves
from pokermodel.files.writing import TABLE_SUFFIXES, table_bytes, write_file, write_provenance
from pokermodel.game.histories.reader import read_hands
from pokermodel.game.records import HandRecord

# The problems that take each flag.
_POKER_OPTIONS = {name: ["kuhn", "river"] for name in ("seat", "game", "counts", "against")}
_POKER_OPTIONS |= {name: ["kuhn"] for name in ("deck", "hands", "seed")}
_POKER_OPTIONS |= {name: ["river"] for name in ("hand", "board", "pot", "bet", "history")}
_LISTED_SIDE_BY_SIDE, _LISTED_ALONE = 24, 200
_SMALL_TABLE = 2_000  # Cells. A larger table's working is printed only on request.
_NUMBERS = ("hands", "seed", "deck", "seat", "pot", "bet")


def decide(
    context: typer.Context,
    problem: str = typer.Argument(
        ..., metavar="FILE|kuhn|river", help="A CSV or xlsx table, a tree file, kuhn or river."
    ),
    criterion: list[str] | None = flag(
        "NAME",
        "Only maximax, maximin, laplace, hurwicz, minimax-regret, bernoulli or hodges-lehmann. "
        "It may be repeated.",
    ),
    form: str | None = flag("normal|extensive", "How to solve a tree. Both by default."),
    alpha: str = flag("0..1", "Hurwicz's weight on the worst case.", "1/2"),
    lambda_: str = typer.Option(
        "1/2", "--lambda", metavar="0..1", help="Hodges and Lehmann's trust in the prior."
    ),
    prior: str | None = flag("CHANCES", "Like 0.3,0.7 or wet=30%,dry=70%. In poker: raise, check and fold."),
    counts: str | None = flag(
        "TIMES", "Poker: how often the opponent raised, checked and folded, like 2,3,2."
    ),
    against: str | None = flag("NAME", "Count the prior from this strategy (kuhn) or player (river)."),
    hands: str | None = flag("N", "kuhn --against: how many hands to play: 1000."),
    seed: str | None = flag("N", "kuhn --against: decides the cards. Drawn by default."),
    history: Path | None = flag("FILE", "river --against: the hands, as .phh or .phhs."),
    deck: str | None = flag("3..13", "kuhn: cards in the deck: 3."),
    seat: str | None = flag("1|2", "Poker: act first (the default) or second."),
    game: str | None = flag("NAME", "Poker: the betting of kuhn-two-raises (the default) or kuhn."),
    hand: str | None = flag("CARDS", "river: your two cards, like AdQc."),
    board: str | None = flag("CARDS", "river: the five shared cards."),
    pot: str | None = flag("CHIPS", "river: the pot so far: 2."),
    bet: str | None = flag("CHIPS", "river: the size of a raise: 1."),
    drop_dominated: bool = typer.Option(
        False, "--drop-dominated", help="Remove a table's equivalent and dominated acts first."
    ),
    working: bool = typer.Option(False, "--working", help="Show the working for a tree or a large table."),
    out: Path | None = out_flag("Write every score to a .csv or .parquet file.", *TABLE_SUFFIXES),
    plot: Path | None = plot_flag("Draw the scores or the tree"),
    plugin: PluginFlag = None,
    as_json: JsonFlag = False,
) -> None:
    if out and out.exists() and Path(problem).exists() and out.samefile(problem):
        raise InputError(f"Cannot write {out}: it is the table being read. Give --out another name.")
    options = {name: context.params[name] for name in _POKER_OPTIONS if context.params[name] is not None}
    if against is not None and normalise(problem) in ("kuhn", "kuhn-two-raises"):
        options.setdefault("seed", draw_seed())
    chosen = _problem(problem, prior, options)
    if drop_dominated:
        if not isinstance(chosen, Table):
            raise InputError("--drop-dominated is for tables, and this is a tree.")
        chosen = chosen.without_dominated()
    found = compare(chosen, criterion or CRITERIA, FORMS if form is None else [form], alpha, lambda_)
    report = _as_json(found) if as_json else _tables(found, working=working)
    if plot:
        from pokermodel.charts.decisions import comparison_chart

        charts.save_chart(comparison_chart(found), plot)
    if out:
        write_file(out, table_bytes(score_frame(found), out.suffix))
    options |= {"criterion": list(found.criteria), "form": form, "alpha": alpha, "lambda": lambda_}
    made_by = {"problem": problem, "settings": options | {"prior": prior, "drop_dominated": drop_dominated}}
    for written in filter(None, (out, plot)):
        write_provenance(written, "decide", made_by, [problem, history, *(plugin or ())])
    if isinstance(report, dict):
        print_json(report)
    else:
        print_blocks(table for table in report if table.rows)
    for reason in dict.fromkeys(found.refusals.values()):
        print_message(f"Not solved: {reason}")


def _problem(name: str, prior: str | None, options: dict[str, Any]) -> Problem:
    kind = normalise(name)
    if kind == "kuhn-two-raises":
        kind, options = "kuhn", {"game": kind, **options}
    for option in options:
        if kind not in (users := _POKER_OPTIONS[option]):
            raise InputError(f"--{option} is only for `pokermodel decide {'` and `decide '.join(users)}`.")
    if kind in ("kuhn", "river"):
        numbers = {flag: parse_number(options[flag], flag) for flag in _NUMBERS if flag in options}
        return _poker_tree(kind, prior, **options | numbers)

    if name.isalpha() and not Path(name).exists():
        raise InputError(f"There is no file {quote(name)}. Name a table or tree file, kuhn or river.")
    return read_problem(name) if prior is None else read_problem(name).with_prior(prior)


def _poker_tree(
    kind: str, prior: Prior | None, counts: str | None = None, against: str | None = None, **options: Any
) -> Tree:
    """`options` are the flags that were given."""
    if [prior, counts, against].count(None) < 2:
        raise InputError("Give only one of --prior, --counts and --against.")
    if kind == "river" and not {"hand", "board"} <= options.keys():
        raise InputError("A river needs cards, like --hand AdQc --board 3h4cJh8s2d.")
    source = {name: options.pop(name) for name in ("hands", "seed", "history") if name in options}
    if against is not None:
        if kind == "kuhn":
            moves, seen = moves_seen(against, **source, **options), f"hands, with seed {source['seed']}"
        else:
            moves, seen = river_moves(_recorded(**source), against, options.get("seat", 1)), "rivers"
        prior = counted_prior(moves)
        chances = ", ".join(f"{reply} {chance}" for reply, chance in prior.items())
        print_message(f"The prior from {len(moves):,} {seen}: {chances}.")
    elif source:
        raise InputError(f"--{min(source)} goes with --against.")
    elif counts is not None:
        prior = prior_from_counts(counts)
    return kuhn_tree(prior=prior, **options) if kind == "kuhn" else river_tree(prior=prior, **options)


def _recorded(history: str = "") -> list[HandRecord]:
    if not history:
        raise InputError("On a river, --against names a player in a hand history. Give that as --history.")
    skipped: list[InputError] = []
    hands = read_hands(history, on_error=skipped.append)
    if skipped and not hands:
        raise skipped[0]
    if skipped:
        print_message(f"Skipped {len(skipped):,} hands. The first: {skipped[0]}")
    return hands


def _tables(found: Comparison, *, working: bool) -> list[TextTable]:
    """The tables to print. The answers come after the working, so that they stay on the screen."""
    problem = found.problem
    is_small = isinstance(problem, Table) and len(problem.acts) * len(problem.states) <= _SMALL_TABLE
    shown = list(working_tables(found)) if working or is_small else []
    if isinstance(problem, Table):
        shown += [dominance(problem)] if len(problem.acts) <= limits.COMPARED_ACTS.most else []
        return [*shown, answers(found, len(problem.acts))]
    most = _LISTED_ALONE if len(found.criteria) == 1 else _LISTED_SIDE_BY_SIDE
    return [*shown, answers(found, most), disputes(found)]


def _as_json(found: Comparison) -> dict[str, Any]:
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
        report["regrets"] = table.regrets()
        if len(table.acts) <= limits.COMPARED_ACTS.most:
            report["dominated"] = [dominated._asdict() for dominated in table.dominated()]
    return report


def _solution_json(solution: Solution) -> dict[str, Any]:
    return {
        "criterion": solution.criterion,
        "form": solution.form,
        "best": solution.best,
        "count": solution.count if solution.count < 10**300 else None,
        "value": solution.value,
        "exact_value": str(solution.value),
        **_scores_json(solution.scores),
        "steps": [
            {"path": step.path, "kept": step.kept, **_scores_json(step.scores)} for step in solution.steps
        ],
    }


def _scores_json(scores: Mapping[str, Fraction]) -> dict[str, Any]:
    return {"scores": dict(scores), "exact_scores": {name: str(score) for name, score in scores.items()}}

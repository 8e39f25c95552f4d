"""`pokermodel decide`: the criteria on a table, a tree, Kuhn poker or a hold'em river."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pokermodel.base.errors import InputError, quote
from pokermodel.base.names import normalise
from pokermodel.base.rng import draw_seed
from pokermodel.base.settings import parse_number
from pokermodel.cli.options import PluginFlag, plot_option
from pokermodel.cli.output import JsonFlag
from pokermodel.files.writing import check_target, write_provenance

if TYPE_CHECKING:
    from pokermodel.decisions.deciding import Problem

_POKER_OPTIONS = {
    "kuhn": ("seat", "game", "counts", "deck", "against", "hands", "seed"),
    "river": ("seat", "game", "counts", "hand", "board", "pot", "bet", "against", "history"),
}
_NUMBERS = ("hands", "seed", "deck", "seat", "pot", "bet")


def _text(metavar: str, description: str, *flags: str) -> Any:
    return typer.Option(*flags, metavar=metavar, help=description, show_default=False)


def decide(
    problem: Annotated[
        str,
        typer.Argument(metavar="FILE|kuhn|river", help="A CSV or xlsx table, a tree file, kuhn or river."),
    ],
    criterion: Annotated[
        list[str] | None,
        _text(
            "NAME",
            "Only maximax, maximin, laplace, hurwicz, minimax-regret, bernoulli or hodges-lehmann. "
            "It may be repeated.",
        ),
    ] = None,
    form: Annotated[str | None, _text("normal|extensive", "How to solve a tree. Both by default.")] = None,
    alpha: Annotated[str, _text("0..1", "Hurwicz's weight on the worst case: 1/2.")] = "1/2",
    lambda_: Annotated[
        str, _text("0..1", "Hodges and Lehmann's trust in the prior: 1/2.", "--lambda")
    ] = "1/2",
    prior: Annotated[
        str | None, _text("CHANCES", "Like 0.3,0.7 or wet=30%,dry=70%. In poker: raise, check and fold.")
    ] = None,
    counts: Annotated[
        str | None, _text("TIMES", "Poker: how often the opponent raised, checked and folded, like 2,3,2.")
    ] = None,
    against: Annotated[
        str | None, _text("NAME", "Count the prior from this strategy (kuhn) or player (river).")
    ] = None,
    hands: Annotated[str | None, _text("N", "kuhn --against: how many hands to play: 1000.")] = None,
    seed: Annotated[str | None, _text("N", "kuhn --against: decides the cards. Drawn by default.")] = None,
    history: Annotated[Path | None, _text("FILE", "river --against: the hands, as .phh or .phhs.")] = None,
    deck: Annotated[str | None, _text("3..13", "kuhn: cards in the deck: 3.")] = None,
    seat: Annotated[str | None, _text("1|2", "Poker: act first (the default) or second.")] = None,
    game: Annotated[
        str | None, _text("NAME", "Poker: the betting of kuhn-two-raises (the default) or kuhn.")
    ] = None,
    hand: Annotated[str | None, _text("CARDS", "river: your two cards, like AdQc.")] = None,
    board: Annotated[str | None, _text("CARDS", "river: the five shared cards.")] = None,
    pot: Annotated[str | None, _text("CHIPS", "river: the pot so far: 2.")] = None,
    bet: Annotated[str | None, _text("CHIPS", "river: the size of a raise: 1.")] = None,
    drop_dominated: Annotated[
        bool, typer.Option("--drop-dominated", help="Remove a table's equivalent and dominated acts first.")
    ] = False,
    working: Annotated[
        bool, typer.Option("--working", help="Show the working for a tree or a large table.")
    ] = False,
    out: Annotated[Path | None, _text("FILE", "Write every score to a .csv or .parquet file.")] = None,
    plot: Annotated[Path | None, plot_option("Draw the scores or the tree")] = None,
    plugin: PluginFlag = None,
    as_json: JsonFlag = False,
) -> None:
    """Choose by seven decision criteria, in a table or a tree."""
    from pokermodel.cli import decide_report as report
    from pokermodel.decisions.criteria import CRITERIA
    from pokermodel.decisions.deciding import FORMS
    from pokermodel.decisions.tables import Table
    from pokermodel.decisions.working import compare

    if out:
        check_target(out, (".csv", ".parquet"))
        if out.exists() and Path(problem).exists() and out.samefile(problem):
            raise InputError(f"Cannot write {out}: it is the table being read. Give --out another name.")
    options: dict[str, Any] = {
        "seat": seat,
        "game": game,
        "counts": counts,
        "hand": hand,
        "board": board,
        "pot": pot,
        "bet": bet,
    }
    options |= {"deck": deck, "against": against, "hands": hands, "seed": seed, "history": history}
    options = {name: value for name, value in options.items() if value is not None}
    if against is not None and normalise(problem) in ("kuhn", "kuhn-two-raises"):
        options.setdefault("seed", draw_seed())
    chosen = _problem(problem, prior, options)
    if drop_dominated:
        if not isinstance(chosen, Table):
            raise InputError("--drop-dominated is for tables, and this is a tree.")
        chosen = chosen.without_dominated()
    found = compare(chosen, criterion or CRITERIA, FORMS if form is None else [form], alpha, lambda_)
    text = report.as_json(found) if as_json else report.sheets(found, working=working)
    report.write_files(found, out, plot)
    options |= {"criterion": list(found.criteria), "form": form, "alpha": alpha, "lambda": lambda_}
    made_by = {"problem": problem, "settings": options | {"prior": prior, "drop_dominated": drop_dominated}}
    for written in filter(None, (out, plot)):
        write_provenance(written, "decide", made_by, [problem, history, *(plugin or ())])
    report.print_all(found, text)


def _problem(name: str, prior: str | None, options: dict[str, Any]) -> "Problem":
    kind = normalise(name)
    if kind == "kuhn-two-raises":
        kind, options = "kuhn", {"game": kind, **options}
    for option in options:
        users = [poker for poker, known in _POKER_OPTIONS.items() if option in known]
        if kind not in users:
            raise InputError(f"--{option} is only for `pokermodel decide {'` and `decide '.join(users)}`.")
    if kind in _POKER_OPTIONS:
        from pokermodel.cli.decide_report import poker_tree

        numbers = {flag: parse_number(options[flag], flag) for flag in _NUMBERS if flag in options}
        return poker_tree(kind, prior, **options | numbers)
    from pokermodel.decisions.reading import read_problem

    if name.isalpha() and not Path(name).exists():
        raise InputError(f"There is no file {quote(name)}. Name a table or tree file, kuhn or river.")
    return read_problem(name) if prior is None else read_problem(name).with_prior(prior)

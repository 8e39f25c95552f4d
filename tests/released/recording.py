"""What a release promises: the names and arguments that its manual shows, flags, routes and seeded results.

`python -m tests.released.recording` writes them for this version. Do that once, at a release.
"""

import contextlib
import inspect
import io
import json
import re
import subprocess
import sys
import typing
from enum import EnumType
from importlib import import_module
from pathlib import Path

import pokermodel
from pokermodel import Game, PokerModel, Scenario, equity, league, match, simulate
from pokermodel.analysis import kuhn_payoff, solve, solve_push_fold
from pokermodel.cli import main
from pokermodel.strategies import View

FOLDER = Path(__file__).parent
ROOT = FOLDER.parents[1]
PACKAGES = ["", ".analysis", ".cards", ".charts", ".decisions", ".envs", ".learning", ".strategies"]


def is_ours(thing):
    return str(getattr(thing, "__module__", "")).startswith("pokermodel")


def arguments(function):
    """Each argument's name, kind and, where it is a plain value, default."""
    if isinstance(function, EnumType):  # Python's own arguments, which differ between its versions.
        return []
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return []
    described = []
    for parameter in parameters:
        default = parameter.default
        shown = repr(default) if isinstance(default, int | float | str | None) else "..."
        described.append([parameter.name, parameter.kind.name, None if default is parameter.empty else shown])
    return described


def members(kind):
    ours = [base for base in kind.__mro__ if is_ours(base)]
    names = {name for base in ours for name in [*vars(base), *inspect.get_annotations(base)]}
    names -= {"model_post_init"}  # Pydantic adds it.
    return sorted(name for name in names if not name.startswith("_") and not name.endswith("__"))


def public_things():
    """What each `__all__` lists, and the records and results that those hand to users."""
    for package in PACKAGES:
        module = import_module(f"pokermodel{package}")
        yield from ((f"pokermodel{package}.{name}", getattr(module, name)) for name in module.__all__)
    for giver in (
        View.rules.fget,
        View.players.fget,
        View.moves.fget,
        match,
        league,
        equity,
        solve,
        solve_push_fold,
    ):
        given = typing.get_type_hints(giver)["return"]
        yield f"what {giver.__name__} gives", (*typing.get_args(given), given)[0]


def names():
    """Every public name, with its arguments."""
    found = {}
    for path, thing in public_things():
        found[path] = arguments(thing) if is_ours(thing) and path.startswith("pokermodel") else []
        for member in members(thing) if inspect.isclass(thing) else []:
            method = getattr(thing, member, None)
            found[f"{path}.{member}"] = arguments(method) if inspect.isroutine(method) else []
    return found


def code_words(root=ROOT):
    """The words in the examples and code spans of the pages that are for users, and `word(` for a call."""
    pages = {root / "README.md", *root.glob("docs/**/*.md")} - {root / "docs/contributing.md"}
    text = "\n".join(page.read_text(encoding="utf-8") for page in pages)
    code = "\n".join(code for _, code in re.findall(r"(?s)(```|`)(.+?)\1", text))
    return {*re.findall(r"\w+", code), *re.findall(r"\w+\(", code)}


def shown(found, words):
    """The names among the words, and the arguments of those called. A required one keeps its place."""

    def kept(given):
        for name, kind, default in given:
            if name in words or kind.startswith("VAR"):
                yield [name, kind, default]
            elif default is None:
                yield [name, "POSITIONAL_ONLY", None]

    last = {path: path.split(".")[-1] for path in found}
    return {
        path: list(kept(given)) if f"{last[path]}(" in words else []
        for path, given in found.items()
        if last[path] in words
    }


def printed(*command):
    with contextlib.redirect_stdout(io.StringIO()) as output, contextlib.suppress(SystemExit):
        main(list(command))
    return output.getvalue()


def routes():
    """In a process of their own, because importing the server changes Solara."""
    code = "import server; print(*(route.path for route in server.routes))"
    return subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()


def words():
    """What people type: commands and flags, routes, settings, and the names in `pokermodel list`."""
    found = [f"route {path}" for path in routes()] + [f"setting {name}" for name in Scenario.model_fields]
    for name in re.findall(r"^  ([a-z]+)  ", printed("--help").partition("Commands:")[2], re.MULTILINE):
        options = re.findall(r"^  (-\S+(?: / \S+)?)", printed(name, "--help"), re.MULTILINE)
        found += [f"command {name} {flag}" for option in options for flag in re.findall(r"-[\w-]+", option)]
    for line in printed("list").splitlines():
        if line[:1].isupper():
            heading = line.strip()
        elif listed := re.match(r"  (\S+)", line):
            found.append(entry := f"{heading} {listed[1]}")
        elif parameter := re.match(r" +(\w+=\S+) \(", line):
            found.append(f"{entry} {parameter[1]}")
    return sorted(found)


def last_round(**settings):
    frame = simulate(runs=2, **{"rounds": 30, "seed": 7, "stack": 150} | settings)
    last = frame[frame["round"] == frame["round"].max()]
    return [last["share"].round(9).tolist(), *(last[name].tolist() for name in ("alive", "deaths", "chips"))]


def stepped():
    model = PokerModel(seed=7, run=2, stack=150, learning="urn-complete", on_broke="replace")
    for _ in range(20):
        model.step()
    return [[agent.unique_id, agent.stack, agent.strategy, agent.hand] for agent in model.agents][::7]


def winnings(*players, **options):
    result = match(*players, hands=240, seed=7, **options)
    return result.players["bb_per_hand"].round(9).tolist()


def own_game():
    return Game("released", ranks=4, suits=2, board=(0, 1), bets=(1, 2))


def league_table():
    result = league("rational", "bluffer", "always-call", hands=200, seed=7)
    return result.players["bb_per_hand"].round(9).to_dict()


RULES = [
    *("none", "weighted-complete", "weighted-incomplete", "urn-complete", "urn-incomplete", "imitation"),
    *("roth-erev-unweighted", "roth-erev-wins", "roth-erev-holistic", "roth-erev-recency", "q-learning"),
]
RESULTS = {
    **{f"learning {rule}": lambda rule=rule: last_round(learning=rule) for rule in RULES},
    "rebuy": lambda: last_round(on_broke="rebuy", seats=6, ante=1),
    "replace on a lattice": lambda: last_round(on_broke="replace", seating="lattice", mutation=0.05),
    "by stakes": lambda: last_round(seating="stakes"),
    "push-fold": lambda: last_round(game="push-fold", population="equilibrium=20, threshold=20"),
    "kuhn": lambda: last_round(game="kuhn", population="equilibrium=20, always-call=20"),
    "leduc": lambda: last_round(game="leduc", population="always-raise=20, always-call=20"),
    "evolving": lambda: last_round(
        population="threshold=40", learning="imitation", evolve="threshold.push", evolve_rate=0.2
    ),
    "arrivals": lambda: last_round(arrivals="10: bluffer=5"),
    "rake and rising blinds": lambda: last_round(rake=0.05, blind_schedule="10: 20/40"),
    "sittings": lambda: last_round(table_hands=5, seats=3),
    "freeze-outs": lambda: last_round(table_hands="freeze-out", learning="imitation", reset_stacks=True),
    "learners": lambda: last_round(game="kuhn", population="learner=10, learner(rule=urn)=10"),
    "a game of one's own": lambda: winnings("always-raise", "wheel-spin-random", game=own_game()),
    "model": stepped,
    "painted match": lambda: winnings("painted", "rational"),
    "equity after the flop": lambda: winnings("rational", "bluffer", game="limit"),
    "preflop match": lambda: winnings("rational", "bluffer"),
    "no-limit match": lambda: winnings("always-raise", "always-call", "basic", game="no-limit"),
    **{
        f"{bot} in limit": lambda bot=bot: winnings(bot, "always-call", game="limit", duplicate=False)
        for bot in ["medium", "advanced", "utility", "bayesian", "blueprint"]
    },
    "league": league_table,
    "kuhn payoff": lambda: str(kuhn_payoff("equilibrium", "always-call")),
    "push-fold value": lambda: round(solve_push_fold(10).value, 6),
    "equity": lambda: [round(hand.equity, 9) for hand in equity("AsKs", "QQ").hands],
}

if __name__ == "__main__":
    record = {"names": shown(names(), code_words()), "words": words()}  # Before a game is declared.
    record["results"] = {name: run() for name, run in RESULTS.items()}
    parts = [
        f'"{part}": '
        + (
            "{\n"
            + ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in held.items())
            + "\n}"
            if isinstance(held, dict)
            else json.dumps(held, indent=0)
        )
        for part, held in record.items()
    ]
    (FOLDER / f"{pokermodel.__version__}.json").write_text(
        "{\n" + ",\n".join(parts) + "\n}\n", encoding="utf-8"
    )

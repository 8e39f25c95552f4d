"""The Kuhn and river trees of `pokermodel decide`, with a prior that is given or counted."""

from pathlib import Path
from typing import Any

from pokermodel.base.errors import InputError
from pokermodel.base.rng import draw_seed
from pokermodel.cli.output import print_message
from pokermodel.decisions.checks import Prior
from pokermodel.decisions.poker_trees import counted_prior, kuhn_tree, prior_from_counts, river_tree
from pokermodel.decisions.trees import Tree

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

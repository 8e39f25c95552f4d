"""From the teacher's terms and the students' entries to strategies and a scenario."""

from collections.abc import Sequence
from typing import Any

from pokermodel.base.errors import InputError
from pokermodel.base.names import choose
from pokermodel.game.rules import GAMES, HOLDEM
from pokermodel.learning.registry import rule_classes
from pokermodel.population.scenario.scenario import Scenario
from pokermodel.rooms.records import Contestant, RoomTerms, StudentEntry
from pokermodel.strategies.bots.painted import Painted, ranges_of
from pokermodel.strategies.registry import strategy_classes, summary

BIG_BLIND = 2
_BUY_INS = 5  # In a starting stack. With so few, a losing strategy's agents die within a generation.
_TRIAL_BOTS = ("rational", "bluffer", "always-call", "threshold", "equilibrium")  # Quick, and never learn.


def strategy_text(entry: StudentEntry) -> str:
    """How a scenario file or a link names this entry."""
    return repr(Painted(**ranges_of(list(map(int, entry.chart))), size=entry.size, bluff=entry.bluff))


def scenario_of(terms: RoomTerms, players: Sequence[Contestant], names: Sequence[str], seed: int) -> Scenario:
    """The names change nothing but the labels of the results."""
    texts = [
        f"{strategy_text(player.entry)} as {name}" if player.entry else player.bot
        for player, name in zip(players, names, strict=True)
    ]
    return Scenario(
        population=dict.fromkeys(texts, terms.agents),
        game=terms.game,
        learning=terms.learning,
        seats=terms.seats,
        big_blind=BIG_BLIND,
        buy_in_bb=terms.big_blinds,
        stack=_BUY_INS * terms.big_blinds * BIG_BLIND,
        rounds=terms.rounds,
        seed=seed,
    )


def bots_for(game: str, seats: int) -> list[str]:
    return sorted(
        name
        for name, kind in strategy_classes().items()
        if game in kind.games and seats <= kind.most_seats
        if kind is not Painted and not hasattr(kind, "agent_class")
        if name != "best-reply"  # It needs a target, and finding its reply takes long.
    )


def trial_bots(game: str) -> list[str]:
    playable = bots_for(game, 2)
    return [name for name in _TRIAL_BOTS if name in playable]


def checked(terms: RoomTerms) -> RoomTerms:
    """The terms with their names spelt properly, or an error that says what does not fit."""
    game = choose(terms.game, HOLDEM, "game")
    if terms.seats > (most := GAMES[game].most_seats):
        raise InputError(f"{game} is played with {most} seats, not {terms.seats}.")
    bots = [choose(bot, bots_for(game, terms.seats), f"bot for {game}:") for bot in terms.bots]
    learning = choose(terms.learning, rule_classes(), "learning rule")
    return terms.model_copy(update={"game": game, "learning": learning, "bots": list(dict.fromkeys(bots))})


def changed_terms(terms: RoomTerms, changes: dict[str, Any]) -> RoomTerms:
    """New terms. Seats and bots that cannot go on under a new game or table size give way to it."""
    new = RoomTerms.read(terms.model_dump() | changes)
    game = choose(new.game, HOLDEM, "game")
    if "seats" not in changes:
        new.seats = min(new.seats, GAMES[game].most_seats)
    if "bots" not in changes:
        new.bots = [bot for bot in new.bots if bot in bots_for(game, new.seats)]
    return checked(new)


def teacher_options(terms: RoomTerms) -> dict[str, Any]:
    """What the teacher can choose from, each with its line of help."""
    kinds = strategy_classes()
    return {
        "games": {name: GAMES[name].help for name in HOLDEM},
        "rules": {name: summary(kind) for name, kind in rule_classes().items()},
        "bots": {name: summary(kinds[name]) for name in bots_for(terms.game, terms.seats)},
        "most_seats": GAMES[terms.game].most_seats,
    }

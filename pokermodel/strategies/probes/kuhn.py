"""A strategy's policy in a Kuhn game, as a table."""

from fractions import Fraction

from pokermodel.base.errors import InputError
from pokermodel.game.position import Position
from pokermodel.game.rules import game_of
from pokermodel.solving.betting_tree import (
    DEEP_STACK,
    kuhn_betting,
    kuhn_rules,
    position_after,
    turns,
)
from pokermodel.solving.kuhn import KuhnPolicy, plain_chances
from pokermodel.solving.policy import chances_at
from pokermodel.strategies.probes.player import INSTEAD, Player
from pokermodel.strategies.probes.probe import Probe
from pokermodel.strategies.probes.warm_up import WarmUp
from pokermodel.strategies.registry import check_plays, parse_strategy

_USUAL_STACK = 50  # That of a match.
_OTHER_STACKS = (4, 5, 7, 10, 20, 49, 51, 100, 1000, 10**4, 10**6, DEEP_STACK)


def kuhn_policy(strategy: object, game: str, deck: int, warm_up: WarmUp = WarmUp()) -> KuhnPolicy:  # noqa: B008
    """The chances of a strategy that ignores the stacks, as it stands after its warm-up."""
    rules, given = kuhn_rules(game, deck), parse_strategy(strategy)
    check_plays(given, game := game_of(rules), 2)
    rules.usual_stack = _USUAL_STACK
    root = Position.start(rules, _USUAL_STACK)
    policy, read = _table(player := Player(given, root.hand, warm_up), game, root)
    if read & {"stack", "bankroll", "players", "_hand"}:
        for stack in _OTHER_STACKS:
            for stacks in ((stack, stack), (stack, _USUAL_STACK), (_USUAL_STACK, stack)):
                if _table(player, game, Position.start(rules, *stacks))[0] != policy:
                    raise InputError(
                        f"{given!r} looks at the stacks, so it has no fixed way to play: it plays "
                        f"differently with {stacks[0]:,} and {stacks[1]:,} chips than with {_USUAL_STACK} "
                        f"each. {INSTEAD}"
                    )
    return policy._replace(learns=player.learns, warm_up=player.hands_played)


def _table(player: Player, game: str, root: Position) -> tuple[KuhnPolicy, set[str]]:
    """Its policy from this start, and the names that it read from its view."""
    probe, deck, chances = Probe(player, root, fractions=True), root.hand.rules.deck, {}
    for turn in turns(kuhn_betting(game)):
        position = position_after(root, turn.history)
        taken = {position.move_name(action): each for action, each in chances_at(probe, position).items()}
        for card in range(deck):
            weights = {move: Fraction(taken[move][card] if move in taken else 0) for move in turn.moves}
            total = sum(weights.values())
            shares = {move: weight / (total or 1) for move, weight in weights.items()}
            chances[card, turn.history] = shares if total else plain_chances(turn, card, deck)
    return KuhnPolicy(game, deck, chances, probe.is_followed), probe.reads.names

"""The way in: the policy of any strategy, in any game that is small enough to solve."""

from pokermodel.base.errors import InputError
from pokermodel.game.position import Position
from pokermodel.game.rules import SOLVED_GAMES, Rules, game_of
from pokermodel.solving.best_reply import BestReply, best_reply
from pokermodel.solving.policy import Policy, TooLargeError
from pokermodel.strategies.probes.player import INSTEAD
from pokermodel.strategies.probes.probe import Probe
from pokermodel.strategies.registry import check_plays
from pokermodel.strategies.strategy import Strategy


def check_solvable(game: str) -> None:
    if game not in SOLVED_GAMES:
        raise InputError(
            f"{game} cannot be solved: its four rounds and five board cards make far too many positions. "
            f"The games that can are {', '.join(SOLVED_GAMES)}."
        )


def policy_of(strategy: Strategy, rules: Rules, stack: int) -> Policy:
    """Heads-up, with equal stacks. A class that knows its own chances gives them through `_policy`."""
    check_solvable(game := game_of(rules))
    check_plays(strategy, game, 2)
    rules = Rules.from_buffer_copy(rules)
    rules.usual_stack = stack
    root, own = Position.start(rules, stack), vars(type(strategy)).get("_policy")
    return (own and own(strategy, root)) or Probe(strategy, root)


def reply_to(strategy: Strategy, policy: Policy, work: int) -> BestReply:
    try:
        return best_reply(policy, work)
    except TooLargeError:
        raise InputError(f"{strategy!r} has more ways to play than a search can follow. {INSTEAD}") from None

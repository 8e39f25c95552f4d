"""The way in: the policy of any strategy, in any game that is small enough to solve."""

from contextlib import suppress

from pokermodel.base.errors import InputError
from pokermodel.game.position import Position
from pokermodel.game.rules import SOLVED_GAMES, Rules, game_of
from pokermodel.solving.best_reply import BestReply, best_reply
from pokermodel.solving.policy import Policy, TooLargeError
from pokermodel.strategies.probes.player import INSTEAD, Player
from pokermodel.strategies.probes.probe import Probe
from pokermodel.strategies.probes.sample import FITTED, SCORED, Sample
from pokermodel.strategies.probes.warm_up import WarmUp
from pokermodel.strategies.registry import check_plays
from pokermodel.strategies.strategy import Strategy


def check_solvable(game: str) -> None:
    if game not in SOLVED_GAMES:
        raise InputError(
            f"{game} cannot be solved: its four rounds and five board cards make far too many positions. "
            f"The games that can are {', '.join(SOLVED_GAMES)}."
        )


def policy_of(strategy: Strategy, rules: Rules, stack: int, warm_up: WarmUp, samples: int = 16) -> Policy:
    """Heads-up, with equal stacks.

    A class that knows its own chances gives them through `_policy`, and a `_slow_to_ask` one is sampled.
    """
    check_solvable(game := game_of(rules))
    check_plays(strategy, game, 2)
    rules = Rules.from_buffer_copy(rules)
    rules.usual_stack = stack
    root, own = Position.start(rules, stack), vars(type(strategy)).get("_policy")
    if known := own and own(strategy, root):
        return known
    player = Player(strategy, root.hand, warm_up)
    if getattr(strategy, "_slow_to_ask", False):
        return Sample(player, root, SCORED if game == "push-fold" else FITTED)
    return Probe(player, root, samples=samples)


def learns(policy: Policy) -> bool:
    return isinstance(policy, Probe | Sample) and policy.player.learns


def hands_played(policy: Policy) -> int:
    return policy.player.hands_played if isinstance(policy, Probe | Sample) else 0


def reply_to(strategy: Strategy, policy: Policy, work: int) -> BestReply:
    with suppress(TooLargeError):
        return best_reply(policy, work)
    if isinstance(policy, Probe):
        return reply_to(strategy, Sample(policy.player, policy.root), work)
    raise InputError(f"{strategy!r} has more ways to play than a search can follow. {INSTEAD}")

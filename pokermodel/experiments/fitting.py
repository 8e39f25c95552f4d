"""Fitting a `Policy` to a real player's hands.

Shown cards are the strong ones, so cards count only if they are known in nearly every hand. Otherwise the
player holds a range: each band of equity, with its chance of having played as the player did so far. The
policy is scaled until that range takes each action as often as the player did. That changes the ranges of
later decisions, so it is done several times.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations
from types import SimpleNamespace
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote, warn
from pokermodel.base.names import choose
from pokermodel.base.text import counted
from pokermodel.cards.cards import DECK_SIZE, mask_of
from pokermodel.cards.postflop import COUNTS_WORTH_A_TABLE, STORE
from pokermodel.cards.preflop import preflop_equity
from pokermodel.experiments.matches.dealer import Dealer
from pokermodel.experiments.matches.plan import plan_match
from pokermodel.experiments.player_stats import Hands, PlayerStats, Stats
from pokermodel.game import betting
from pokermodel.game.actions import CALL, FOLD, Action, Kind
from pokermodel.game.hand import Hand
from pokermodel.game.records import HandRecord, printable, with_names
from pokermodel.game.rules import GAMES, HOLDEM_BOARD, Rules
from pokermodel.solving.policy import LOST, Policy, blank_policy, steps_at
from pokermodel.solving.summaries import BANDS, RAISES, SHAPE, band_of, sized, steps_by_summary, summary_of
from pokermodel.strategies.view import Chances

Floats: TypeAlias = NDArray[np.float64]
TOLERANCE = 0.05  # Of VPIP, PFR and aggression.
_STEPS = (FOLD, CALL, *RAISES)
# With no hands at all: each step's weight with middling cards, and how much it favours good ones.
_USUAL, _STRENGTH = (1, 1, 0.1, 0.2, 0.2, 0.01, 0.002, 0.005), (0, 1, 1.6, 1.6, 1.6, 1.6, 1.8, 2)
_SLOPES = 1.0, 0.4  # A band's effect on the log odds of a call against a fold, before and after the flop.
_BROADER_WEIGHT = 10  # In decisions: what a broader situation counts for in a narrower one.
_KNOWN_SHARE, _HIDDEN = 0.95, -1
_PASSES, _SCALINGS, _DEALS_A_HOLDING = 6, 30, 8
_RIVALS_HANDS, _TRIAL_HANDS, _TRIAL_TABLES, _DEEPEST_BB = 3_000, 6_000, 10, 1_000


class _Choice(NamedTuple):
    street: int
    summary: int
    step: int  # Its place in `_STEPS`.
    band: int


class _Table(NamedTuple):
    seats: int
    stack: int
    ante: int
    small_blind: int
    big_blind: int


def fit(hands: Hands, player: str) -> Policy:
    """A policy that plays like this player, from hold'em hands or from their file or folder.

    It takes the game that the player played most, either heads-up or not, and warns of hands left out.
    """
    return RealPlayer([hands], player).policy


class RealPlayer:
    """One player's hands at its usual kind of table, and the policy that is fitted to them.

    Each of its `tables` stands for a tenth of the hands, in order of seats and stack.
    """

    def __init__(self, sources: Iterable[Hands], name: str) -> None:
        self.name, self.hands = name, _usual_hands(sources, name)
        self.stats = next(each for each in Stats(self.hands).players if each.name == name)
        self.policy = _fitted(self.hands, name, rivals=False)
        ordered = np.array(sorted(_table_of(hand, name) for hand in self.hands))
        parts = np.array_split(ordered, min(_TRIAL_TABLES, len(ordered)))
        self.tables = [_Table(*np.median(part, 0).round().astype(int).tolist()) for part in parts]
        if (doubt := _doubt(self.stats)) > TOLERANCE:
            needed = 100 * math.ceil((self.stats.hands + 4) * (doubt / TOLERANCE) ** 2 / 100)
            warn(
                f"Too few hands: with {self.stats.hands:,}, the figures of {quote(name)} may be out by "
                f"{100 * doubt:.1f} points. It takes about {needed:,} to come within {100 * TOLERANCE:.0f}."
            )

    def at_like_tables(self) -> PlayerStats:
        """The policy's figures with new cards, against one fitted to all the player's opponents."""
        sample = self.hands[:: math.ceil(len(self.hands) / _RIVALS_HANDS)]
        has_rivals = any(player.strategy != self.name for hand in sample for player in hand.players)
        rivals, tally = _fitted(sample, self.name, rivals=has_rivals), Stats()
        hands = _TRIAL_HANDS // len(self.tables)
        for seed, table in enumerate(self.tables):
            settings = table._asdict() | {"game": self.policy.game, "buy_in_bb": None, "seed": seed}
            del settings["seats"]
            players = [self.policy] + [rivals] * (table.seats - 1)
            plan = plan_match(players, settings, hands=hands, duplicate=False)
            for hand in Dealer(plan).hands(0, 0, hands, explained=False):
                tally.add(with_names(hand, ["fitted"] + [""] * (table.seats - 1)))
        return next(each for each in tally.players if each.name)

    def description(self) -> str:
        def span(numbers: list[int]) -> str:
            return " to ".join(map(str, sorted({min(numbers), max(numbers)})))

        return (
            f"{printable(self.name)} plays {self.policy.game} at tables of "
            f"{span([table.seats for table in self.tables])}, with "
            f"{span([table.stack // table.big_blind for table in self.tables])} big blinds. Its cards are "
            f"{'known' if _knows_cards(self.hands, self.name, rivals=False) else 'hidden'}.\n"
            "The fitted policy played at such tables, against one fitted to the opponents."
        )


def _table_of(hand: HandRecord, name: str) -> _Table:
    """With the chips that the player could lose, and a big blind of 100."""
    own = next(player for player in hand.players if player.strategy == name)
    stack = min(own.stack, max(player.stack for player in hand.players if player is not own))
    ante = sum(player.ante for player in hand.players) / len(hand.players)
    stack, ante, small = (
        round(100 * each / hand.rules.unit) for each in (stack, ante, hand.rules.small_blind)
    )
    stack = min(max(stack, 100 + ante), 100 * _DEEPEST_BB)
    return _Table(min(len(hand.players), limits.MOST_SEATS), stack, ante, small, 100)


def _usual_hands(sources: Iterable[Hands], name: str) -> list[HandRecord]:
    """Heads-up play is kept apart, since a policy cannot tell it from the end of a larger table's hand."""
    tally, kinds = Stats(), defaultdict[str, list[HandRecord]](list)
    for hand in (hand for source in sources for hand in tally.read(source)):
        if any(player.strategy == name for player in hand.players):
            if not (hand.rules.holdem and hand.rules.big_blind):
                raise InputError(f"Only hold'em can be fitted, not {hand.rules.game.name}.")
            size = "heads-up" if len(hand.players) == 2 else "with 3 players or more"
            kinds[f"{hand.rules.game.name} {size}"].append(replace(hand, fields={}))
            limits.FITTED_HANDS.check(sum(map(len, kinds.values())), advice="Give fewer files.")
    if not tally.hands:
        raise InputError(" ".join(["There are no hands to fit.", *tally.warnings()]))
    if not kinds:
        meant = choose(name, [printable(player.name) for player in tally.players], "player")
        raise InputError(f"Unknown player {quote(name)}. Did you mean {meant!r}?")
    if tally.skipped:
        warn(tally.warnings()[0])
    usual, *others = sorted(kinds, key=lambda kind: -len(kinds[kind]))
    if others:
        left = "; ".join(f"{counted(len(kinds[kind]), 'hand')} of {kind}" for kind in others)
        warn(f"Only {usual} is fitted. Left out: {left}.")
    return kinds[usual]


def _doubt(stats: PlayerStats) -> float:
    """The widest 95% margin of the three rates, by Agresti and Coull's method."""
    counts = stats.counts().values()
    return max(1.96 * math.sqrt((k + 2) * (n - k + 2) / (n + 4) ** 3) for k, n in counts if n)


def _knows_cards(hands: Sequence[HandRecord], name: str, *, rivals: bool) -> bool:
    known = [len(p.cards) == 2 for hand in hands for p in hand.players if (p.strategy == name) != rivals]
    return sum(known) >= _KNOWN_SHARE * len(known)


def _fitted(hands: Sequence[HandRecord], name: str, *, rivals: bool) -> Policy:
    """The policy of this player, or else of all its rivals."""
    rules, known = hands[0].rules, _knows_cards(hands, name, rivals=rivals)
    offered = list(steps_by_summary(rules))
    lines = Counter[tuple[_Choice, ...]]()
    for record in hands:
        choices = defaultdict[int, list[_Choice]](list)
        for hand, action in _replayed(record):
            player, summary = record.players[hand.actor], summary_of(hand)
            if (player.strategy == name) != rivals and offered[summary]:
                board = record.board[: hand.board_size]
                is_known = known and len(player.cards) == 2 and len(board) == hand.board_size
                band = _band(player.cards, board, rules) if is_known else _HIDDEN
                step = _nearest_step(hand, action, offered[summary])
                choices[hand.actor].append(_Choice(hand.street, summary, _STEPS.index(step), band))
        lines.update(map(tuple, choices.values()))
    blank, chances = blank_policy(rules), _chances(lines, offered)
    rows = np.empty_like(blank.chances)
    for summary in np.flatnonzero(blank.roots != LOST).tolist():
        for step, row in steps_at(blank.links, blank.roots[summary]):  # type: ignore[arg-type]
            rows[row] = chances[summary, _STEPS.index(step)]
    return replace(blank, chances=rows)


def _replayed(record: HandRecord) -> Iterator[tuple[Hand, Action]]:
    """The position at each decision, and the action taken. Plain objects can seat ten."""
    players = [SimpleNamespace(shown=[0, 0]) for _ in record.players]
    hand: Any = SimpleNamespace(rules=record.rules, players=players, moves=defaultdict(SimpleNamespace))
    betting.seat_stacks(hand, [player.stack for player in record.players])
    for seat, player in zip(hand.players, record.players, strict=True):
        betting.pay(hand, seat, player.ante)
        seat.bet = betting.pay(hand, seat, player.blind)
    blind = max(record.rules.big_blind, *(player.blind for player in record.players))
    for number, decision in enumerate(record.decisions):
        if not number:
            betting.open_street(hand, blind, decision.seat - 1)
        while hand.street < decision.street:
            betting.next_street(hand)
        if hand.actor != decision.seat:  # A site has capped the betting.
            return
        hand.board_size = HOLDEM_BOARD[hand.street]
        action = {Kind.FOLD: FOLD, Kind.RAISE: decision.bet}.get(decision.kind, CALL)
        yield hand, action
        betting.take_action(hand, action)


def _nearest_step(hand: Hand, action: Action, steps: list[int]) -> int:
    if raises := [step for step in steps if step in RAISES and action > CALL]:
        added = {step: betting.nearest_legal(hand, sized(step, hand)) - hand.bet for step in raises}
        return min(raises, key=lambda step: abs(math.log(added[step] / (action - hand.bet))))
    return action if action <= CALL and action in steps else CALL if CALL in steps else steps[-1]


def _band(cards: Sequence[int], board: Sequence[int], rules: Rules) -> int:
    hand: Any = SimpleNamespace(rules=rules, board_size=len(board))
    if not board:
        return band_of(preflop_equity(cards[0], cards[1], 2), hand)
    chances = Chances()
    if (table := STORE.get(COUNTS_WORTH_A_TABLE)) is not None:
        chances.table = table
    chances.look(cards[0], cards[1], mask_of(board))
    return band_of(chances.equity(1, len(board)), hand)


@cache
def _band_changes() -> Floats:
    """The chance of each band, given the band on the street before: [street, band before, band]."""
    rng, rules = np.random.default_rng(0), GAMES["no-limit"].rules()
    counts = np.full((len(HOLDEM_BOARD), BANDS, BANDS), 1e-3)
    for cards in [*combinations(range(DECK_SIZE), 2)] * _DEALS_A_HOLDING:
        board = [card for card in rng.permutation(DECK_SIZE)[:7].tolist() if card not in cards]
        bands = [_band(cards, board[:size], rules) for size in HOLDEM_BOARD]
        counts[range(len(bands)), [0, *bands[:-1]], bands] += 1
    return counts / counts.sum(2, keepdims=True)


def _chances(lines: Counter[tuple[_Choice, ...]], offered: list[list[int]]) -> Floats:
    """[summary, step, band], from how often the player made each series of choices in a hand."""
    street, position, raiser, level, price, pot = np.unravel_index(range(len(offered)), SHAPE)
    allowed = np.array([[step in (steps or _STEPS) for step in _STEPS] for steps in offered])
    goodness = np.take(_SLOPES, street > 0)[:, None, None] * (np.arange(BANDS) - BANDS / 2)
    guess = _normalised((allowed * _USUAL)[..., None] * np.exp(np.array(_STRENGTH)[:, None] * goodness))
    details, groupings = [street > 0, level, *allowed.T], []
    for more in ([], [street, price], [position, raiser], [pot]):
        details += more
        groupings.append(np.unique(details, axis=1, return_index=True, return_inverse=True)[1:])
    chances = guess
    for _ in range(_PASSES):
        seen, taken, held = _counts(lines, chances)
        liking = (taken.sum(0) + 1) / (np.einsum("sab,sb->a", guess, held) + 1)  # For each step, anywhere.
        chances = guess = _normalised(guess * liking[:, None])
        for firsts, groups in groupings:
            sums = [np.zeros((len(firsts), *each.shape[1:])) for each in (seen, taken, held)]
            for total, each in zip(sums, (seen, taken, held), strict=True):
                np.add.at(total, groups, each)
            chances = _narrowed(chances[firsts], *sums)[groups]
    return chances


def _counts(lines: Counter[tuple[_Choice, ...]], chances: Floats) -> tuple[Floats, Floats, Floats]:
    """By summary: the steps seen with each known band, all the steps taken, and the bands held."""
    seen, taken, held = np.zeros(chances.shape), np.zeros(chances.shape[:2]), np.zeros(chances[:, 0].shape)
    only, changes = np.eye(BANDS), _band_changes()
    for line, count in lines.items():
        bands, reached = only[0], -1
        for street, summary, step, band in line:
            while reached < street:
                reached += 1
                bands = bands @ changes[reached]
            if band != _HIDDEN:
                bands = only[band]
                seen[summary, step, band] += count
            bands = bands / bands.sum()
            taken[summary, step] += count
            held[summary] += count * bands
            bands = bands * chances[summary, step]
    return seen, taken, held


def _narrowed(broader: Floats, seen: Floats, taken: Floats, held: Floats) -> Floats:
    """The chances in some situations, from the few counts there and the chances in broader ones."""
    chances, met = broader.copy(), taken.any(1)
    scaled, seen, taken, held = broader[met], seen[met], taken[met], held[met]
    bands = _normalised(held)[..., None]
    wanted = _normalised(taken[..., None] + _BROADER_WEIGHT * scaled @ bands)
    for _ in range(_SCALINGS):
        scaled = _normalised(scaled * wanted / (scaled @ bands + 1e-300))
    chances[met] = _normalised(seen + _BROADER_WEIGHT * scaled)
    return chances


def _normalised(weights: Floats) -> Floats:
    return weights / weights.sum(1, keepdims=True)

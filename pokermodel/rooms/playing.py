"""Playing a generation, measuring its strategies, and trying one entry against a bot."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from pokermodel.analysis.heads_up import Measure, exploitability
from pokermodel.base.names import choose
from pokermodel.cards.cards import CLASS_COUNT
from pokermodel.experiments.matches.match import match
from pokermodel.population.run import Run
from pokermodel.rooms.accounts import Accounts
from pokermodel.rooms.costly_hands import costly_hands
from pokermodel.rooms.records import Entry, Generation, Player, Rival, Terms
from pokermodel.rooms.scenarios import BIG_BLIND, measured_game, scenario_of, strategy_text, trial_bots

TRIAL_HANDS = 10_000
_FRAMES = 100
_RIVALS = 3


def play_generation(
    number: int,
    terms: Terms,
    entries: Mapping[int, Entry],
    seed: int,
    progress: Callable[[float], None] = lambda _: None,
) -> Generation:
    """`entries` are by student. `progress` gets the share of the rounds played, and may raise to stop."""
    players = [Player(student=student, entry=entry) for student, entry in entries.items()]
    players += [Player(bot=bot) for bot in terms.bots]
    run = Run(scenario_of(terms, players, [f"player {at}" for at in range(len(players))], seed))
    rounds = np.unique(np.linspace(0, terms.rounds, _FRAMES + 1).round().astype(int)).tolist()
    accounts, censuses = Accounts(len(players)), []
    for round in rounds:
        while run.now.round < round and not run.over:
            run.step()
            accounts.add_round(run)
            progress(run.now.round / terms.rounds)
        censuses.append(run.census().copy())
    census = np.stack(censuses)
    places, costly = _places(census), costly_hands(run, accounts, range(len(entries)), lambda: progress(1))
    for at, player in enumerate(players):
        player.shares, player.deaths = (
            census["share"][:, at].round(6).tolist(),
            census["deaths"][:, at].tolist(),
        )
        player.places, player.costly = places[:, at].tolist(), costly.get(at)
        player.hands, player.won = int(accounts.deals[at].sum()), float(run.profits[at]) / BIG_BLIND
        player.prey, player.predators = _rivals(accounts, at, 1), _rivals(accounts, at, -1)
    return Generation(number=number, terms=terms, seed=seed, rounds=rounds, players=players)


def _places(census: np.ndarray) -> np.ndarray:
    """By frame and strategy, from 1. Share decides, then the share so far, and then the chips won."""
    shares = census["share"].round(6)
    order = np.lexsort((-census["profit"], -shares.cumsum(axis=0).round(6), -shares))
    return order.argsort(axis=1) + 1


def _rivals(accounts: Accounts, strategy: int, sign: int) -> list[Rival]:
    """Those from whom it won the most or, with a sign of -1, to whom it lost the most."""
    net = (accounts.net(strategy) / BIG_BLIND).round(1)
    return [
        Rival(player=int(other), won=net[other], hands=int(accounts.met[strategy, other]))
        for other in np.argsort(-sign * net, kind="stable")[:_RIVALS]
        if sign * net[other] > 0
    ]


def measure(entry: Entry, terms: Terms) -> Measure:
    """What its best reply wins from it, heads-up."""
    return exploitability(strategy_text(entry), measured_game(terms), stack_bb=terms.big_blinds)


def try_entry(entry: Entry, bot: object, terms: Terms) -> dict[str, Any]:
    """Its big blinds a hand against a bot, heads-up. The cards are always the same, so tries compare."""
    bot = choose(bot, trial_bots(terms.game), "bot")
    stakes: dict[str, Any] = {"game": terms.game, "buy_in_bb": terms.big_blinds, "seed": 0}
    own = match(strategy_text(entry), bot, hands=TRIAL_HANDS, workers=1, **stakes).players.iloc[0]
    won = float(own["bb_per_hand"])
    return {"bot": bot, "hands": TRIAL_HANDS, "won": won, "margin": float(own["high"]) - won}


def prepare_trials() -> None:
    """Compile what a trial needs, before a whole class asks for one."""
    entry = Entry(chart="2" * CLASS_COUNT, size=1, bluff=0)
    for bot in trial_bots(Terms().game):
        try_entry(entry, bot, Terms())

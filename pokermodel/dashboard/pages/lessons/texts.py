"""What a lesson is made of, and the lessons, by the name that a link gives, in the order of their list."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

import pandas as pd

from pokermodel.experiments.matches.result import LeagueResult
from pokermodel.population.scenario.scenario import Scenario

DECEIVERS = (
    "bayesian(bluffing=off) as honest",
    "bayesian(bluffing=revised, sandbagging=true) as fixed rules",
    "bayesian(style_node=true) as calculating",
)
# The page plays as it opens, so it starts with too few hands to give the answer away.
_LEAGUE = {"players": ";".join(DECEIVERS), "game": "limit", "hands": 10, "round_robin": "true"}


def _percent(share: float) -> str:
    """Rounded as the chart's key rounds it."""
    return f"{math.floor(100 * round(share, 4) + 0.5)}%"


class Runs:
    """One run or many, from the table that `simulate` returns. A figure is their mean, at the last round."""

    def __init__(self, frame: pd.DataFrame, bluffing: float | None = None) -> None:
        self.bluffing = "" if bluffing is None else _percent(bluffing)  # How often a run's learners do.
        self.count, self.round = frame["run"].nunique(), int(frame["round"].max())
        self.shares = frame.pivot_table("share", "round", "strategy", sort=False)
        self._last = frame[frame["round"] == self.round].pivot(index="run", columns="strategy")

    def share(self, strategy: str) -> str:
        return _percent(self.shares[strategy].iloc[-1])

    def share_of_chips(self, strategy: str) -> str:
        chips = self._last["chips"].sum()
        return _percent(chips[strategy] / (chips.sum() or 1))

    def profit(self, strategy: str) -> str:
        """What the hands played with it have won or lost."""
        chips = self._last["profit"][strategy].mean()
        return f"{'lost' if chips < 0 else 'won'} {abs(chips):,.0f}"

    def alive(self) -> str:
        return f"{self._last['alive'].to_numpy().sum() / self.count:,.0f}"

    def peak(self, strategy: str) -> str:
        shares = self.shares[strategy]
        return f"{_percent(shares.max())} in round {shares.idxmax():,}"

    def band(self, strategy: str) -> str:
        """Where the middle 95% of the runs end."""
        return " to ".join(map(_percent, self._last["share"][strategy].quantile([0.025, 0.975])))

    def mean(self, parameter: str, strategy: str) -> str:
        """An evolving parameter that is a share. It is empty if the runs do not have it."""
        mean = self._last.get((f"mean_{parameter}", strategy), pd.Series(dtype=float)).mean()
        return "" if math.isnan(mean) else _percent(mean)

    def led_by(self, strategy: str) -> int:
        """The runs that end with over half of the population playing it."""
        return int((self._last["share"][strategy] > 0.5).sum())


@dataclass(frozen=True, kw_only=True)
class Lesson:
    """Shown above a page: the main one with `preset` ready to play, or the one at `page`.

    The explanation gives reasons. A figure that the screen can show comes from one of the `of_` functions,
    which put what is there into words. They are called only if it holds all of the lesson's strategies.
    """

    title: str
    question: str
    choices: tuple[str, ...]
    answer: str  # One of the choices.
    explanation: str  # As `Prose` takes it.
    instruction: str = "Press Play, and watch."
    preset: str = ""
    against: Mapping[str, Any] = field(default_factory=dict)  # Changes to the preset for a pinned second run.
    equilibrium: Mapping[str, float] = field(default_factory=dict)  # Marked among the evolving parameters.
    page: str = "/"  # With any query that the page reads.
    of_run: Callable[[Runs], str] | None = None
    of_pinned: Callable[[Runs], str] | None = None
    of_many: Callable[[Runs], str] | None = None  # Explain deals `runs` runs, and draws their mean.
    runs: int = 100
    of_league: Callable[[LeagueResult], str] | None = None

    @cached_property
    def scenario(self) -> Scenario:
        return Scenario.preset(self.preset)

    def address(self, name: str) -> str:
        return f"{self.page}{'&' if '?' in self.page else '?'}lesson={name}"


def _deception(league: LeagueResult) -> str:
    others = ["fixed rules", "calculating"]
    if not {"honest", *others} <= set(league.payoffs.index):
        return ""
    fixed, calculating = (f"{league.payoffs['honest'][name]:+.3f}" for name in others)
    table = league.players
    luck = " A match is still drawn, so this could be luck: set Hands to 10000." * bool(
        table["drawn"].any() and league.hands < 10_000
    )
    last = " and ".join(table.index[table["place"] == table["place"].max()])
    order = f"Last place goes to {last}." if table["place"].max() > 1 else "They all share first place."
    return (
        f"**In these {league.hands:,} hands a pair:** against honest play, fixed rules make {fixed} "
        f"{league._plan.unit} a hand, and calculating makes {calculating}. "
        f"{order}{luck}"
    )


def _thresholds(runs: Runs) -> str:
    push, call = runs.mean("push", "players"), runs.mean("call", "players")
    return push and call and f"on average they push {push} and call {call}."


def _bluffing(run: Runs) -> str:
    return run.bluffing and f"the learners bluff {run.bluffing} of the time."


LESSONS = {
    "death-alone": Lesson(
        title="Death alone",
        question="""
            Five strategies start with 20 agents each. Nobody learns, but whoever goes broke is out. Only
            **rational** plays its real odds. After 500 rounds, what share of the survivors is rational?
        """,
        choices=("About 20%", "About 40%", "Nearly all"),
        answer="About 40%",
        explanation="""
            Rational agents seldom go broke. But nobody is born and nobody switches, so their share grows only
            as others die, and a large stack takes a long time to lose. Watch the **Chips** chart: money moves
            faster than the population does.
        """,
        preset="death-alone",
        of_run=lambda run: (
            f"rational has {run.share('rational')} of the agents, "
            f"and {run.share_of_chips('rational')} of the chips."
        ),
        of_many=lambda runs: f"it averages {runs.share('rational')} of the agents.",
    ),
    "urns": Lesson(
        title="Why urns teach bluffing",
        question="""
            Each agent now draws its strategy from an urn. After every hand, both players add a marble of the
            winner's strategy. Which strategy fills the urns?
        """,
        choices=("Rational", "Bluffer", "None of them"),
        answer="Bluffer",
        explanation="""
            A bluffer wins two hands in three against a rational player, who folds weak cards and gives up a
            blind. It loses the big pots, and with them about 3 big blinds a hand. But an urn counts
            **hands**, not chips. Why then is the **Chips** chart all bluffer? It puts each whole stack under
            its owner's favourite strategy: bluffing won the owners over, and did not win their chips.
        """,
        preset="urns",
        of_run=lambda run: (
            f"bluffer's share is {run.share('bluffer')}. Yet the hands played as bluffer have "
            f"{run.profit('bluffer')} chips, and those played as rational have {run.profit('rational')}."
        ),
        of_many=lambda runs: f"it averages {runs.share('bluffer')}.",
    ),
    "information": Lesson(
        title="Knowing what beat you",
        question="""
            A loser loses confidence in the strategy it used. In the dashed run it moves that confidence to
            the **winner's** strategy. In the solid run it never learns who won, and spreads it evenly. Where
            does rational take over?
        """,
        choices=("In both", "Dashed only", "In neither"),
        answer="Dashed only",
        explanation="""
            With complete information, confidence flows where the chips flow, and so to rational. With
            incomplete information an agent can only run from its losses, and rational players lose big pots
            too. Their share drifts up and down, and does no better than those of the random strategies.
        """,
        preset="incomplete-information",
        against={"learning": "weighted-complete"},
        of_run=lambda run: f"rational has {run.share('rational')}, and its best was {run.peak('rational')}.",
        of_pinned=lambda run: f"it has {run.share('rational')}.",
        of_many=lambda runs: f"it averages {runs.share('rational')} with the solid run's settings.",
    ),
    "blinds": Lesson(
        title="What the blinds do",
        question="""
            Nobody learns. The solid run has blinds of 10/20, and so ten times the buy-in of the dashed run,
            at 1/2. What do the higher stakes do to rational's share by round 300?
        """,
        choices=("Lower it", "Raise it reliably", "Raise it, but wildly"),
        answer="Raise it, but wildly",
        explanation="""
            One hand can now cost a whole starting stack, so few agents survive. Selection is faster, and it
            is also noisier. To see how narrow the band is at low stakes, press Reset, set the blinds to 1/2
            and ask **Is it luck?**
        """,
        instruction="Press Play, and then Is it luck?",
        preset="high-blinds",
        against={"small_blind": 1, "big_blind": 2},
        of_run=lambda run: f"rational has {run.share('rational')}, with {run.alive()} alive in all.",
        of_pinned=lambda run: f"it has {run.share('rational')}, with {run.alive()} alive.",
        of_many=lambda runs: (
            f"it averages {runs.share('rational')}, and its band runs from {runs.band('rational')}."
        ),
    ),
    "luck": Lesson(
        title="Luck in small populations",
        question="""
            Three rational players meet three bluffers, with 100 chips each, and play until one is left.
            Rational is the better strategy. How often is the last player a bluffer?
        """,
        choices=("Almost never", "One time in three", "Half the time"),
        answer="One time in three",
        explanation="""
            A handful of all-in hands decides everything, and an edge needs many hands to show. Set both
            counts to 100 and ask **Is it luck?** again: with the same strategies and stacks, rational almost
            always leads. One run of a small population proves very little.
        """,
        instruction="Press Play, then the die and Play again.",
        preset="small-population",
        of_run=lambda run: f"rational has {run.share('rational')}, with {run.alive()} alive in all.",
        of_many=lambda runs: (
            f"rational leads in {runs.led_by('rational')}, and the bluffers in {runs.led_by('bluffer')}."
        ),
    ),
    "deception": Lesson(
        title="Bluffing and sandbagging",
        question="""
            Three players read the cards alike: one is honest, one bluffs weak hands and slow-plays strong
            ones by fixed rules, and one deceives only when it expects a profit. Who comes last?
        """,
        choices=("The honest one", "The one with fixed rules", "The one that calculates"),
        answer="The one with fixed rules",
        explanation="""
            The **fixed rules** bluff, which puts chips in with losing cards, and **sandbag**, which skips
            bets that would have been called. Each loses on its own. The **calculating** player first learns
            when this opponent folds and when it bets, and so beats honest play.
        """,
        instruction="Ten hands decide nothing. Set Hands to 10000.",
        page=f"/match?{urlencode(_LEAGUE)}",
        of_league=_deception,
    ),
    "plan-ahead": Lesson(
        title="Would you fold the best card?",
        question="""
            A pessimist judges each plan for Kuhn poker by its worst case (maximin). In which form can a best
            plan fold the king, which always wins?
        """,
        choices=("The normal form", "The extensive form", "Both", "Neither"),
        answer="The normal form",
        instruction="Follow the king's branches in the two trees.",
        explanation="""
            The **normal form** scores whole plans before the deal. Every plan can lose 1 with the jack, so
            losing 1 with the king costs nothing more, and 4 of the 12 best plans fold it. The **extensive
            form** decides with the card in hand, where the king's worst case is a gain of 1. Now choose
            `bernoulli`: under expected utility the two forms agree.
        """,
        page="/decisions?problem=kuhn&criterion=maximin",
    ),
    "cycle": Lesson(
        title="Poker's rock, paper, scissors",
        question="""
            A **stealer** goes all-in often and never calls, a **caller** seldom starts but mostly calls, and
            a **maniac** plays nearly everything. Agents copy whoever did better: who takes the lead from the
            stealers?
        """,
        choices=("Nobody", "Maniacs, for good", "Maniacs, then callers"),
        answer="Maniacs, then callers",
        explanation="""
            Maniacs take the stealers' blinds, callers catch the maniacs' weak hands, and stealers take the
            callers' blinds. None is best: each thrives while its prey is common. The **Analysis** page draws
            this cycle.
        """,
        preset="cycle",
        of_run=lambda run: (
            f"the maniacs' best was {run.peak('maniac')}, and the callers' {run.peak('caller')}. "
            f"The stealers now have {run.share('stealer')}."
        ),
        of_many=lambda runs: f"the stealers average {runs.share('stealer')}.",
        runs=20,
    ),
    "lattice": Lesson(
        title="What a lattice changes",
        question="""
            In the dashed run anyone meets anyone, and three strategies chase each other in a cycle. In the
            solid run each agent plays and copies only four neighbours: what becomes of the **stealers**?
        """,
        choices=("They come back too", "They take over", "They all but vanish"),
        answer="They all but vanish",
        explanation="""
            Copying neighbours makes patches. Strategies now meet only along borders, so the payoff table
            alone no longer tells what happens. The cycle slows, and the stealers are all but gone before the
            callers, their prey, become common.
        """,
        preset="lattice",
        against={"seating": "random"},
        of_run=lambda run: (
            f"the stealers have {run.share('stealer')}. The maniacs' best was {run.peak('maniac')}, "
            f"and they have {run.share('maniac')}."
        ),
        of_pinned=lambda run: (
            f"the stealers have {run.share('stealer')}, and the maniacs' best was {run.peak('maniac')}."
        ),
        of_many=lambda runs: f"the stealers average {runs.share('stealer')} with the solid run's settings.",
        runs=20,
    ),
    "evolving-thresholds": Lesson(
        title="Does evolution find the equilibrium?",
        question="""
            Each agent goes all-in with a share of its hands (**push**) and calls with another (**call**).
            Agents copy, with small errors, those who won more. Selection is weak in the solid run, and ten
            times as strong in the dashed one: which ends nearer the equilibrium?
        """,
        choices=("Weak selection", "Strong selection", "Both land on it"),
        answer="Weak selection",
        explanation="""
            Nobody calculates, yet weak selection brings the cloud near the equilibrium (push 57%, call 36%).
            It wanders there, and mostly plays a few hands too many. The chance of being copied grows with the
            **size** of a win. Strong selection counts a small win almost like a large one, and its agents
            play far too many hands.
        """,
        instruction="Raise the speed, and press Play.",
        preset="evolving-thresholds",
        against={"selection": 2},
        equilibrium={"push": 0.565, "call": 0.36},
        of_run=_thresholds,
        of_pinned=_thresholds,
        of_many=_thresholds,
        runs=20,
    ),
    "rational": Lesson(
        title="Is rational rational?",
        question="""
            Agents copy whoever won more. In the solid run **rational** meets four rivals, and in the dashed
            run all play **equilibrium**. After round 200, a few in each take up the **best reply**, which
            wins the most from that strategy. Where does it take over?
        """,
        choices=("In neither", "Only from rational", "Only from equilibrium", "In both"),
        answer="Only from rational",
        explanation="""
            **Rational** drives out these rivals, but the size of its bets gives its cards away, and a reply
            that reads them spreads fast. The best reply to **equilibrium** wins almost nothing from it, so
            its share only drifts. Taking over is not the same as being hard to beat: **Exploit** shows that
            the invader is almost as exploitable as rational was.
        """,
        preset="invasion",
        against={"population": "equilibrium=1000, best-reply(to=equilibrium) as best reply=0"},
        of_run=lambda run: (
            f"rational's best was {run.peak('rational')}. It now has {run.share('rational')}, "
            f"and its best reply {run.share('best reply')}."
        ),
        of_pinned=lambda run: (
            f"equilibrium has {run.share('equilibrium')}, and its best reply {run.share('best reply')}."
        ),
        of_many=lambda runs: f"the best reply to rational averages {runs.share('best reply')}.",
        runs=20,
    ),
    "learners": Lesson(
        title="Nobody taught them to bluff",
        question="""
            Each player gets one of three cards, and the higher wins. A hundred **learners** start by moving
            at random, and know only the chips that they win. The jack always loses a showdown. Once they
            have learned, how often will they bet it after a check?
        """,
        choices=("Never", "One time in three", "Half the time", "Always"),
        answer="One time in three",
        explanation="""
            If nobody bluffs, queens learn to fold, and bluffing pays. If many bluff, queens learn to call,
            and it stops paying. The two balance at the equilibrium's rate. In the dashed run, ten learners
            sit among players who **always call**, and give up bluffing: they learn what pays against those
            they meet, and so stay easy to exploit.
        """,
        preset="learners",
        against={"population": "learner=10, always-call=90"},
        of_run=_bluffing,
        of_pinned=_bluffing,
    ),
    "skill-or-luck": Lesson(
        title="Does the format decide?",
        question="""
            A few **rational** players meet **bluffers**, and each loser copies the winner. In the dashed run
            a table plays one hand. In the solid run it plays a **freeze-out**, until one has every chip.
            Where does rational take over?
        """,
        choices=("In both", "Only with one hand", "Only in freeze-outs", "In neither"),
        answer="Only in freeze-outs",
        explanation="""
            A bluffer wins two hands in three, because rational folds its weak cards. But those pots are
            small. A freeze-out is decided by the big ones, where rational has the better cards. To find the
            turning point, open **More** and set **Hands at a table** to 2, and then to 5.
        """,
        preset="skill-or-luck",
        against={"table_hands": 1},
        of_run=lambda run: f"rational has {run.share('rational')}.",
        of_pinned=lambda run: f"it has {run.share('rational')}.",
        of_many=lambda runs: f"it averages {runs.share('rational')} with the solid run's settings.",
        runs=20,
    ),
}

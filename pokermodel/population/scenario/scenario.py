"""Everything that decides a run, described once, and the files and presets that hold it."""

import re
from collections.abc import Collection, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Self

import tomli_w
from pydantic import BaseModel, ConfigDict

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.base.limits import MOST_SEATS
from pokermodel.base.names import choose, normalise
from pokermodel.base.rng import LARGEST_SEED, draw_seed
from pokermodel.base.settings import POINT_OR_THOUSANDS, Setting, match_keys, parameter, parse_number
from pokermodel.files.reading import parse_toml, read_text
from pokermodel.files.writing import write_file
from pokermodel.game.rules import GAMES, SOLVABLE, Rules, Stakes, parse_game
from pokermodel.learning.registry import BUILT_IN_RULES, parse_rule
from pokermodel.learning.rule import LearningRule
from pokermodel.population.scenario.ignored import choosing, chosen_among, warn_of_ignored
from pokermodel.population.scenario.lists import (
    NOTHING,
    BlindLevel,
    EvolvingParameter,
    arrivals_by_round,
    arrivals_text,
    check_blinds,
    evolving_parameters,
    parse_evolve,
    parse_population,
    parse_prizes,
    parse_schedule,
    read_arrivals,
    schedule_text,
)
from pokermodel.population.scenario.networks import NETWORKS, SEATINGS, Graph, parse_seating
from pokermodel.strategies.component import KeptClasses
from pokermodel.strategies.registry import check_plays, classes_behind, label_in, parse_strategy
from pokermodel.strategies.strategy import Strategy
from pokermodel.table.lineup import memory_bytes

FORMAT = 3  # Of scenario files, links, sweep files and sweep folders. Each version only adds to the last.
FREEZE_OUT = "freeze-out"
_PRESETS = Path(__file__).parent / "presets"
_CHIPS = limits.STACK.most
_FIVE = ("rational", "bluffer", "one-choice-random", "forgetful-random", "wheel-spin-random")


class Scenario(BaseModel):
    """The settings of a run. They have the same names in Python, in files, in links and as flags.

    >>> Scenario(population="Rational=50, bluffer(probability=0.3)=50").population
    {'rational': 50, 'bluffer(probability=0.3)': 50}
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    population: dict[str, int] = parameter(
        dict.fromkeys(_FIVE, 20), "How many agents start with each strategy."
    )
    learning: str = parameter("weighted-complete", "How agents change strategy.", choices=BUILT_IN_RULES)
    game: str = parameter("preflop", "The kind of poker.", choices=GAMES)
    seats: int = parameter(2, "Players at a table.", minimum=2, maximum=MOST_SEATS)
    table_hands: int | str = parameter(
        1, "Hands that a table plays in a round; freeze-out plays until one player has every chip."
    )
    prizes: str = parameter(
        NOTHING, "Freeze-outs: percentages paid by place, like 50/30/20; with none the winner takes all."
    )
    level_hands: int = parameter(
        20, "Freeze-outs: the blinds double after so many hands.", minimum=1, maximum=limits.TABLE_HANDS.most
    )
    small_blind: int = parameter(1, "The smaller forced bet, in chips.", minimum=0, maximum=_CHIPS)
    big_blind: int = parameter(2, "The larger forced bet, in chips.", minimum=1, maximum=_CHIPS)
    ante: int = parameter(0, "Chips that every player pays into each hand.", minimum=0, maximum=_CHIPS)
    blind_schedule: tuple[BlindLevel, ...] = parameter(
        (), "Blinds from given rounds on, like 100: 2/4, 200: 5/10."
    )
    stack: int = parameter(1000, "Each agent's starting chips.", minimum=1, maximum=_CHIPS)
    buy_in_bb: int | None = parameter(
        50,
        'The most brought to a table, in big blinds, or "none" for the whole stack.',
        minimum=1,
        maximum=10**6,
    )
    on_broke: str = parameter(
        "die",
        "Whether a broke agent dies, buys a new stack or is replaced.",
        choices=("die", "rebuy", "replace"),
    )
    reset_stacks: bool = parameter(False, "Restore every stack before each round, so nobody goes broke.")
    seating: str | Graph = parameter("random", "Who can meet whom.", choices=SEATINGS)
    rounds: int = parameter(
        500, "Rounds in a run. In each, an agent sits at one table.", minimum=0, maximum=limits.ROUNDS.most
    )
    seed: int | None = parameter(
        None, "Decides every card and draw; none draws one and reports it.", minimum=0, maximum=LARGEST_SEED
    )
    rake: float = parameter(
        0.0, "The house's share of each pot, or of a freeze-out's buy-ins.", minimum=0, maximum=1
    )
    rake_cap: int | None = parameter(
        None, "The most chips that the house takes from one hand or freeze-out.", minimum=1, maximum=_CHIPS
    )
    mutation: float = parameter(
        0.0, "The chance that a newborn or an imitator takes a random strategy.", minimum=0, maximum=1
    )
    selection: float = parameter(
        0.1, "Imitation: how much a big blind of winnings counts.", minimum=0, maximum=1000
    )
    recency: float = parameter(
        0.01, "Roth–Erev recency: the share of weight that fades.", minimum=0, maximum=1
    )
    neighbours: int = parameter(4, "Networks: links to an agent, on average.", minimum=2, maximum=100)
    rewiring: float = parameter(
        0.1, "Small world: the share of links that are rewired.", minimum=0, maximum=1
    )
    small_bet: int | None = parameter(
        None, "Limit: the bet on the first two streets; none is one big blind.", minimum=1, maximum=_CHIPS
    )
    big_bet: int | None = parameter(
        None, "Limit: the bet on the last two streets; none is two big blinds.", minimum=1, maximum=_CHIPS
    )
    cap: int = parameter(
        4, "Limit: bets and raises on a street.", minimum=1, maximum=limits.STREET_RAISES.most
    )
    deck: int = parameter(3, "Kuhn games: cards in the deck.", minimum=3, maximum=13)
    evolve: str = parameter(
        NOTHING, "Parameters that each agent inherits, like threshold.push, threshold.call."
    )
    evolve_rate: float = parameter(0.01, "The chance that an inherited value mutates.", minimum=0, maximum=1)
    evolve_step: float = parameter(
        0.05, "A mutation's standard deviation, as a share of the parameter's range.", minimum=0, maximum=1
    )
    arrivals: str = parameter(
        NOTHING, "Agents who switch to a listed strategy after a round, like 300: bluffer=5."
    )
    measure_every: int | None = parameter(
        None, "Results have the learners' exploitability every so many rounds.", minimum=1
    )

    _classes: KeptClasses = KeptClasses()  # So that redefining a class does not change its result.
    _rule_class: KeptClasses = KeptClasses()

    def __init__(self, /, **settings: Any) -> None:
        refuse_model_options(settings)
        given = match_keys(settings, SETTINGS, "setting")
        super().__init__(**{name: parse_setting(name, value) for name, value in given.items()})
        self._check_stakes()
        self._check_seating()
        self._check_prizes()
        self._arrivals()
        strategies = self._strategies()
        self._classes = KeptClasses(classes_behind(strategies))
        self._rule_class = KeptClasses([type(self._rule())])
        for strategy in strategies:
            check_plays(strategy, self.game, self.seats)
        if self.measure_every and not parse_game(self.game).solvable:
            raise InputError(f"measure_every needs a game that can be solved. Those are {SOLVABLE}.")
        evolving = self._evolving()
        limits.RUN_BYTES.check(
            self._agents * (8 * len(strategies) + 16 * len(evolving)) + self._memory_bytes()
        )
        self._check_chips(self.rounds)
        warn_of_ignored(self, chosen_among(given))

    def _memory_bytes(self, agents: int = 0) -> int:
        return memory_bytes(self._strategies(), self._rules_by_round()[0], agents or self._agents)

    def replace(self, /, **changes: Any) -> Self:
        """A checked copy with some settings changed."""
        given = {name: getattr(self, name) for name in self.model_fields_set}
        changes = match_keys(changes, SETTINGS, "setting")
        strategies = KeptClasses() if "population" in changes else self._classes
        rule = KeptClasses() if "learning" in changes else self._rule_class
        with strategies.in_force(), rule.in_force(), choosing(changes):
            return type(self)(**given | changes)

    def to_dict(self) -> dict[str, Any]:
        """Every setting as plain data for JSON or TOML. `Scenario(**that)` equals this scenario."""
        plain = {name: "none" if value is None else value for name, value in self}
        plain |= {"population": dict(self.population), "blind_schedule": schedule_text(self.blind_schedule)}
        if isinstance(self.seating, Graph):
            plain["seating"] = {"nodes": self.seating.nodes, "edges": list(map(list, self.seating.edges))}
        return plain

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Open a scenario file."""
        return cls._from_toml(read_text(path), str(path))

    @classmethod
    def preset(cls, name: str) -> Self:
        """One of the ready scenarios that `pokermodel list` shows."""
        return cls.load(preset_path(name))

    def save(self, path: str | PathLike[str]) -> None:
        """Write a scenario file, with every setting spelt out."""
        write_file(path, self._to_toml())

    def _to_toml(self) -> str:
        return tomli_w.dumps({"format": FORMAT, **self.to_dict()})

    @classmethod
    def _from_toml(cls, text: str, place: str, /, **overrides: Any) -> Self:
        """The scenario in the text of a file or upload, with any settings that flags override."""
        table = parse_settings(text, place)
        names = [normalise(key).replace("-", "_") for key in table]
        try:
            _check_is_scenario(names)
            overridden = set(map(normalise, overrides))
            kept = {
                key: value for key, value in without_format(table).items() if normalise(key) not in overridden
            }
            with choosing(list(dict.fromkeys([*chosen_among(names), *overrides]))):
                return cls(**kept, **overrides)
        except InputError as error:
            if cause := misplaced(table):
                raise InputError(f"{place}: {cause}") from None
            raise InputError(f"{place}{', with the flags given' if overrides else ''}: {error}") from None

    @property
    def _agents(self) -> int:
        return sum(self.population.values())

    @property
    def _labels(self) -> list[str]:
        """What results call each strategy of the population."""
        return list(map(label_in, self.population))

    @property
    def _tallies(self) -> dict[str, int]:
        """The columns that its results add, each with its place among a strategy's tallies."""
        places = range(1, self.seats + 1) if self._freezes_out else ()
        return ({"raked": 0} if self.rake else {}) | {f"place_{place}": place for place in places}

    @property
    def _freezes_out(self) -> bool:
        return self.table_hands == FREEZE_OUT

    @property
    def _prizes(self) -> list[float]:
        return [100.0] if self.prizes == NOTHING else list(map(float, self.prizes.split("/")))

    @property
    def _longest_sitting(self) -> int:
        """In hands. For a freeze-out it is about the time that the blinds take to reach the buy-in."""
        if not self._freezes_out:
            return int(self.table_hands)
        rules = self._rules_by_round()[0]
        return self.level_hands * (rules.usual_stack // rules.unit).bit_length()

    @property
    def _most_hands(self) -> int:
        """About how many hands a run may take."""
        return self.rounds * -(-self._agents // self.seats) * self._longest_sitting

    @property
    def _on_network(self) -> bool:
        return isinstance(self.seating, Graph) or self.seating in NETWORKS

    @property
    def _refills(self) -> bool:
        return self.reset_stacks or self.on_broke != "die"

    def _seeded(self) -> Self:
        return self if self.seed is not None else self.model_copy(update={"seed": draw_seed()})

    def _strategies(self) -> list[Strategy]:
        with self._classes.in_force():
            return [parse_strategy(label) for label in self.population]

    def _evolving(self) -> list[EvolvingParameter]:
        return [] if self.evolve == NOTHING else evolving_parameters(self.evolve, self._strategies())

    def _arrivals(self) -> dict[int, list[tuple[int, int]]]:
        return arrivals_by_round(self.arrivals, self._labels, self._agents)

    def _rule(self) -> LearningRule:
        with self._rule_class.in_force():
            return parse_rule(self.learning)

    def _rules_by_round(self) -> dict[int, Rules]:
        """The game's rules from round 0, and from each round at which the blinds change."""
        stakes = Stakes(**{name: getattr(self, name) for name in Stakes._fields})
        if self._freezes_out:  # It rakes the buy-ins instead.
            stakes = stakes._replace(rake=0.0, rake_cap=None)
        rules = {0: parse_game(self.game).rules(stakes)}
        for start, small, big, ante in self.blind_schedule:
            stakes = stakes._replace(
                small_blind=small, big_blind=big, ante=stakes.ante if ante is None else ante
            )
            rules[start] = parse_game(self.game).rules(stakes)
        for level in rules.values():
            level.usual_stack = min(self.stack, self._buy_in(level))
        return rules

    def _buy_in(self, rules: Rules) -> int:
        """The most chips that an agent brings to a table. It always covers the blind and ante."""
        return limits.CHIPS.most if self.buy_in_bb is None else max(self.buy_in_bb * rules.unit, rules.entry)

    def _check_stakes(self) -> None:
        check_blinds(self.small_blind, self.big_blind)
        for start, rules in self._rules_by_round().items():
            if self.stack < rules.entry and (start == 0 or self._refills):
                price = "the big blind and ante" if rules.ante else "the big blind"
                when = f" from round {start}" if start else ""
                raise InputError(
                    f"stack ({self.stack:,}) is below {price} ({rules.entry:,}){when}. "
                    "Raise the stack or lower the blinds."
                )

    def _check_seating(self) -> None:
        if self.seats > (most := parse_game(self.game).most_seats):
            raise InputError(f"{self.game} is played with {most} seats, not {self.seats}.")
        if isinstance(self.seating, Graph):
            if self.seating.nodes != self._agents:
                raise InputError(
                    f"The seating graph has {self.seating.nodes} nodes, for {self._agents} agents."
                )
        elif self._on_network:
            if self.neighbours % 2 or (self.seating == "lattice" and self.neighbours not in (4, 8)):
                allowed = "4 or 8" if self.seating == "lattice" else "even"
                raise InputError(f"neighbours must be {allowed} for {self.seating}, not {self.neighbours}.")
            limits.EDGES.check(self._agents * self.neighbours // 2)

    def _check_prizes(self) -> None:
        if self.prizes != NOTHING and not self._freezes_out:
            raise InputError(f"prizes are for a freeze-out. Set table_hands to {FREEZE_OUT}, or remove them.")
        if len(self._prizes) > self.seats:
            raise InputError(f"There are {len(self._prizes)} prizes for {self.seats} seats. Raise seats.")

    def _check_chips(self, rounds: int, agents: int = 0) -> None:
        """Bound every sum of chips, by the most that could have entered the run by then."""
        stacks = (agents or self._agents) * (rounds + 1 if self._refills else 1)
        limits.CHIPS.check(stacks * self.stack, advice="Lower the stack.")


def _parse_table_hands(given: object) -> int | str:
    if isinstance(given, str) and normalise(given) in (FREEZE_OUT, "freezeout"):
        return FREEZE_OUT
    try:
        return int(parse_number(given, "table_hands", minimum=1, maximum=limits.TABLE_HANDS.most))
    except InputError as error:
        raise InputError(f"{error} It may also be {FREEZE_OUT}.") from None


SETTINGS = {name: Setting.of(name, field.annotation, field) for name, field in Scenario.model_fields.items()}
_PARSERS = {
    "game": lambda given: str(parse_game(given)),
    "population": parse_population,
    "learning": lambda given: repr(parse_rule(given)),
    "blind_schedule": parse_schedule,
    "table_hands": _parse_table_hands,
    "prizes": parse_prizes,
    "seating": parse_seating,
    "evolve": parse_evolve,
    "arrivals": lambda given: arrivals_text(read_arrivals(given)),
}


def parse_setting(name: str, value: object) -> Any:
    """One setting's value, checked on its own."""
    return _PARSERS.get(name, SETTINGS[name].parse)(value)


def refuse_model_options(names: Collection[str]) -> None:
    """A Mesa user may try these wherever settings are taken."""
    for name in {"agent_class", "model_reporters", "agent_reporters"}.intersection(names):
        also = ", simulate" * (name == "agent_class")
        raise InputError(
            f"Give {name} to PokerModel{also} or mesa.batch_run. It is not a scenario's setting."
        )


def as_scenario(
    scenario: Scenario | None, settings: Mapping[str, Any], options: tuple[str, ...] = ()
) -> Scenario:
    """What a function that takes a scenario, settings or both is asked to run. A typo may mean an option."""
    refuse_model_options(settings)
    match_keys(settings, [*SETTINGS, *options], "setting")
    if scenario is None:
        return Scenario(**settings)
    if not isinstance(scenario, Scenario):
        raise InputError(
            f"Expected a Scenario, not {type(scenario).__name__}. Use Scenario.load(file) or "
            "Scenario.preset(name), or give settings by name. For batch_run, put the Scenario in a list."
        )
    return scenario.replace(**settings)


def parse_settings(text: str, place: str) -> dict[str, Any]:
    """The TOML of a scenario or sweep file. 5.000 stays text, so that a whole number can refuse it."""
    table = parse_toml(text, place, lambda word: word if POINT_OR_THOUSANDS.fullmatch(word) else float(word))
    for listed in re.findall(r"\[[\d\s,.]*\]", re.sub("#.*", "", text)):
        if re.search(r",\s+\d", listed) and re.search(r"\d,\d", listed):
            raise InputError(
                f"{place}: the commas in {quote(listed)} can be read in two ways. Write 1500 or 1.5 without "
                "one, and put a space after each comma between values."
            )
    return table


def _check_is_scenario(keys: Collection[str]) -> None:
    if not keys:
        raise InputError("the file holds no settings.")
    if {"sweep", "points", "ranges"} & set(keys):
        raise InputError("this is a sweep file. Run it with `pokermodel sweep`.")
    for key in ("runs", "every"):
        if key in keys:
            raise InputError(f"{key} belongs to a sweep file. For one scenario, pass --{key} instead.")


def misplaced(table: Mapping[str, Any]) -> str:
    """If a setting was written below a heading such as [population], a message that says so."""
    names = {*map(normalise, SETTINGS), "format", "runs", "every", "points"}
    for heading, inner in table.items():
        if normalise(heading) in ("population", "seating"):
            for key in inner if isinstance(inner, dict) else ():
                if normalise(key) in names:
                    return f"{key} is below [{heading}], so it is read as part of that. Move it to the top."
    return ""


def without_format(table: Mapping[str, Any], newest: int = FORMAT) -> dict[str, Any]:
    """A file's settings, once its version is checked. A file that gives none is of version 1."""
    for key, value in table.items():
        if normalise(key) == "format" and parse_number(value, "format", minimum=1) > newest:
            raise InputError(
                f"format {value} is from a newer pokermodel, and this one reads {newest}. Upgrade it."
            )
    return {key: value for key, value in table.items() if normalise(key) != "format"}


def preset_descriptions() -> dict[str, str]:
    """Each preset's name, and the comment on its first line."""
    return {
        path.stem: path.read_text("utf-8").partition("\n")[0].lstrip("# ")
        for path in sorted(_PRESETS.glob("*.toml"))
    }


def preset_path(name: str) -> Path:
    return _PRESETS / f"{choose(name, preset_descriptions(), 'preset')}.toml"

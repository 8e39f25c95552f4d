"""Everything that decides a run, described once."""

from collections.abc import Mapping
from os import PathLike
from typing import Any, Self

from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.base.rng import draw_seed
from pokermodel.base.settings import Setting, match_keys
from pokermodel.game.rules import GAMES, Rules, Stakes
from pokermodel.learning.registry import parse_rule
from pokermodel.learning.rule import LearningRule
from pokermodel.population.scenario import files
from pokermodel.population.scenario.arrivals import NOBODY_ARRIVES, arrivals_by_round, parse_arrivals
from pokermodel.population.scenario.blinds import check_blinds, parse_schedule, schedule_text
from pokermodel.population.scenario.evolving import (
    NOTHING,
    EvolvingParameter,
    evolving_parameters,
    parse_evolve,
)
from pokermodel.population.scenario.fields import ScenarioFields, refuse_model_options
from pokermodel.population.scenario.ignored import choosing, chosen_among, warn_of_ignored
from pokermodel.population.scenario.mix import parse_population
from pokermodel.population.scenario.networks import Graph, parse_seating
from pokermodel.strategies.namesakes import KeptClasses
from pokermodel.strategies.registry import check_plays, classes_behind, parse_strategy
from pokermodel.strategies.strategy import Strategy
from pokermodel.table.lineup import memory_bytes


class Scenario(ScenarioFields):
    """The settings of a run. They have the same names in Python, in files, in links and as flags.

    >>> Scenario(population="Rational=50, bluffer(probability=0.3)=50").population
    {'rational': 50, 'bluffer(probability=0.3)': 50}
    """

    _classes: KeptClasses = KeptClasses()  # So that a namesake defined later does not change its result.
    _rule_class: KeptClasses = KeptClasses()

    def __init__(self, /, **settings: Any) -> None:
        refuse_model_options(settings)
        given = match_keys(settings, SETTINGS, "setting")
        super().__init__(**{name: parse_setting(name, value) for name, value in given.items()})
        self._check_stakes()
        self._check_seating()
        self._arrivals()
        strategies = self._strategies()
        self._classes = KeptClasses(classes_behind(strategies))
        self._rule_class = KeptClasses([type(self._rule())])
        for strategy in strategies:
            check_plays(strategy, self.game, self.seats)
        evolving = evolving_parameters(self.evolve, strategies)
        limits.RUN_BYTES.check(
            self._agents * (8 * len(strategies) + 16 * len(evolving) + memory_bytes(strategies))
        )
        self._check_chips(self.rounds)
        warn_of_ignored(self, chosen_among(given))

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
            plain["seating"] = {
                "nodes": self.seating.nodes,
                "edges": [list(edge) for edge in self.seating.edges],
            }
        return plain

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Open a scenario file."""
        return files.load(cls, path)

    @classmethod
    def preset(cls, name: str) -> Self:
        """One of the ready scenarios that `pokermodel list` shows."""
        return cls.load(files.preset_path(name))

    def save(self, path: str | PathLike[str]) -> None:
        """Write a scenario file, with every setting spelt out."""
        files.save(self.to_dict(), path)

    def _seeded(self) -> Self:
        return self if self.seed is not None else self.model_copy(update={"seed": draw_seed()})

    def _strategies(self) -> list[Strategy]:
        with self._classes.in_force():
            return [parse_strategy(label) for label in self.population]

    def _evolving(self) -> list[EvolvingParameter]:
        return [] if self.evolve == NOTHING else evolving_parameters(self.evolve, self._strategies())

    def _arrivals(self) -> dict[int, list[tuple[int, int]]]:
        if self.arrivals == NOBODY_ARRIVES:
            return {}
        return arrivals_by_round(self.arrivals, self._labels, self._agents)

    def _rule(self) -> LearningRule:
        with self._rule_class.in_force():
            return parse_rule(self.learning)

    def _rules_by_round(self) -> dict[int, Rules]:
        """The game's rules from round 0, and from each round at which the blinds change."""
        stakes = Stakes(**{name: getattr(self, name) for name in Stakes._fields})
        rules = {0: GAMES[self.game].rules(stakes)}
        for start, small, big, ante in self.blind_schedule:
            stakes = stakes._replace(
                small_blind=small, big_blind=big, ante=stakes.ante if ante is None else ante
            )
            rules[start] = GAMES[self.game].rules(stakes)
        for level in rules.values():
            level.usual_stack = min(self.stack, self._buy_in(level))
        return rules

    def _buy_in(self, rules: Rules) -> int:
        """The most chips that an agent brings to a hand. It always covers the blind and ante."""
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


SETTINGS = {name: Setting.of(name, field.annotation, field) for name, field in Scenario.model_fields.items()}
_PARSERS = {
    "population": parse_population,
    "learning": lambda given: repr(parse_rule(given)),
    "blind_schedule": parse_schedule,
    "seating": parse_seating,
    "evolve": parse_evolve,
    "arrivals": parse_arrivals,
}


def parse_setting(name: str, value: object) -> Any:
    """One setting's value, checked on its own."""
    return _PARSERS.get(name, SETTINGS[name].parse)(value)


def as_scenario(
    scenario: Scenario | None, settings: Mapping[str, Any], options: tuple[str, ...] = ()
) -> Scenario:
    """What a function that takes a scenario, settings or both is asked to run. A typo may mean an option."""
    refuse_model_options(settings)
    match_keys(settings, [*SETTINGS, *options], "setting")
    if scenario is None:
        return Scenario(**settings)
    if not isinstance(scenario, Scenario):
        is_name = isinstance(scenario, str | PathLike)
        advice = (
            "Use Scenario.load(file) or Scenario.preset(name)" if is_name else "Give other settings by name"
        )
        if isinstance(scenario, tuple):  # As batch_run makes of a Scenario.
            advice = "For batch_run, put the Scenario in a list"
        raise InputError(f"Expected a Scenario, not {type(scenario).__name__}. {advice}.")
    return scenario.replace(**settings)

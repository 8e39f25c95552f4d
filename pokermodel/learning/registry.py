"""Finding learning rules by name: the built-in ones, installed packages', and those in users' files."""

import inspect

from pokermodel.base.errors import InputError
from pokermodel.base.names import choose
from pokermodel.learning import rules
from pokermodel.learning.rule import RULES, LearningRule, defines
from pokermodel.strategies.component import kept_classes
from pokermodel.strategies.registry import import_installed, parse_component

MIX_IS_IGNORED = (
    "Under Roth–Erev rules and q-learning every agent starts with the same weight on all strategies, "
    "so only the population's total and its list of strategies matter."
)

BUILT_IN_RULES: tuple[str, ...] = tuple(
    name for name, rule in RULES.items() if rule.__module__ == rules.__name__
)


def rule_classes() -> dict[str, type[LearningRule]]:
    """Every learning rule, by name."""
    import_installed()
    return RULES | kept_classes(LearningRule)


def rule_class(name: str) -> type[LearningRule]:
    """The class of a learning rule, to subclass or to call with parameters.

    >>> rule_class("Q learning")(rate=0.2)
    q-learning(rate=0.2)
    """
    classes = rule_classes()
    return classes[choose(name, classes, "learning")]


def parse_rule(given: object) -> LearningRule:
    """From a class, an instance, or text such as `q-learning(rate=0.2)`. Text is never run."""
    kind = given if isinstance(given, type) else type(given)
    if (kind is given or isinstance(given, LearningRule)) and not (
        issubclass(kind, LearningRule) and defines(kind, "update")
    ):
        raise InputError(
            f"{kind.__name__} is no learning rule. Subclass LearningRule, and give it an `update`."
        )
    rule = parse_component(
        "none" if given is None else given, LearningRule, rule_class, "q-learning(rate=0.2)"
    )
    for method in ("start", "update", "choose"):
        if defines(type(rule), method):
            _check_arguments(rule, method)
    return rule


def _check_arguments(rule: LearningRule, method: str) -> None:
    try:
        inspect.signature(getattr(rule, method)).bind(None, None)
    except TypeError:
        wanted = ", ".join(inspect.signature(getattr(LearningRule, method)).parameters)
        raise InputError(f"The learning rule {rule.name} must declare `def {method}({wanted})`.") from None


def ignores_mix(learning: str) -> bool:
    """Whether `MIX_IS_IGNORED` holds for this rule."""
    kind = type(parse_rule(learning))
    return vars(next(base for base in kind.__mro__ if "start" in vars(base))).get("_ignores_mix", False)

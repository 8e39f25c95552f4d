"""The presets as the dashboard shows them."""

from functools import lru_cache

from pokermodel.population.scenario.scenario import Scenario

# These stay out of the preset files, because programs look a preset's results up by its released labels.
_NICKNAMES = {
    "threshold(push=0.7, call=0)": "stealer",
    "threshold(push=0.3, call=0.9)": "caller",
    "threshold(push=1, call=0.9)": "maniac",
}


@lru_cache(maxsize=64)
def shown_preset(name: str) -> Scenario:
    """A preset, with nicknames for the strategies whose labels say little."""
    scenario = Scenario.preset(name)
    return scenario.replace(
        population={
            f"{text} as {_NICKNAMES[text]}" if text in _NICKNAMES else text: count
            for text, count in scenario.population.items()
        }
    )

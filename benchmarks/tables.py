"""Random no-limit hands on one core, against OpenSpiel's C++ rollouts, with pokerkit beside them."""

from benchmarks.helpers.random_hands import openspiel_engine, our_engine, pokerkit_engine, stint
from benchmarks.helpers.timing import Line, against, rates


def measure() -> list[Line]:
    return [*_table(2, "heads-up"), *_table(6, "six seats")]


def _table(seats: int, title: str) -> list[Line]:
    # Each engine, the hands of a timed turn, and the hands over which its decisions are counted.
    engines = {
        "pokermodel": (our_engine(seats), 2_400_000 // seats, 3_000),
        "OpenSpiel": (openspiel_engine(seats), 24_000 // seats, 3_000),
        "pokerkit": (pokerkit_engine(seats), 300 // seats, 3_000 // seats),
    }
    measured = rates({name: stint(engine, hands) for name, (engine, hands, _) in engines.items()})
    lines = []
    for name, (engine, _, sample) in engines.items():
        line = against(measured, name, "OpenSpiel", "hands/s", "50×" if name == "pokermodel" else "")
        decisions = engine(sample, True) / sample
        lines.append(line._replace(what=f"{name}, {title} ({decisions:.1f} decisions a hand)"))
    return lines

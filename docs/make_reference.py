"""Write the reference pages that are made from the code: `python -m docs.make_reference`."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path

from docs.commands_page import commands_page
from pokermodel.base import limits
from pokermodel.cli.list import allowed_values, catalogue
from pokermodel.cli.options import default_text
from pokermodel.population.scenario.scenario import SETTINGS

FOLDER = Path(__file__).parent / "reference"
NOTICE = "<!-- Made from the code by `python -m docs.make_reference`. -->"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)


def settings_page() -> list[str]:
    rows = [
        (f"`{name}`", f"`{default_text(rule)}`", allowed_values(rule), rule.help)
        for name, rule in SETTINGS.items()
    ]
    return [
        "# Settings",
        "A scenario has these names in Python, in a [file](../how-to/scenarios.md), in a link, and as "
        "flags with dashes.\nNames match in any case, with spaces, dashes or underscores.",
        table(["Name", "Default", "Values", "Meaning"], rows),
    ]


def catalogue_page() -> list[str]:
    blocks = [
        "# Strategies, learning rules and presets",
        "`pokermodel list` prints these with your own, and also the [games](games.md) and\n"
        "[seatings](../how-to/births-and-networks.md#seat-agents-on-a-network).",
    ]
    described: dict[str, str] = {}  # Each parameter's line, and the first entry that has it.
    for heading in ("Strategies", "Learning rules", "Presets"):
        rows = []
        for entry in catalogue()[heading]:
            lines = [entry.help]
            described = dict.fromkeys(entry.details, entry.name) | described
            for first, details in groupby(entry.details, described.get):
                if first == entry.name:
                    lines += details
                else:
                    lines.append(
                        f"{', '.join(line.partition('=')[0] for line in details)}: As for `{first}`."
                    )
            rows.append((f"`{entry.name}`", "<br>• ".join(lines)))
        blocks += [f"## {heading}", table(["Name", "What it is"], rows)]
    return blocks


def limits_page() -> list[str]:
    listed = [limit for limit in vars(limits).values() if isinstance(limit, limits.Limit)]
    return [
        "# Limits",
        "A request past a limit is refused before any large allocation, with a message that gives it.\n"
        "Two limits shape play instead: once a street has had its most raises, players only call or fold;\n"
        "and `view.moves` holds only the first moves of a longer hand.",
        "Chips are 64-bit integers. The limit on chips that could enter a run counts a new stack for every "
        "agent in\nevery round wherever stacks are refilled, so no sum of chips can overflow.",
        table(["At most", "Of what"], [(f"{limit.most:,}", limit.what) for limit in listed]),
    ]


def pages() -> dict[Path, str]:
    makers = {
        "settings": settings_page,
        "catalogue": catalogue_page,
        "limits": limits_page,
        "commands": commands_page,
    }
    return {FOLDER / f"{name}.md": "\n\n".join([NOTICE, *make()]) + "\n" for name, make in makers.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")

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
# The limits that ordinary use could meet. Any other is given by its message, or by its feature's page.
LISTED_LIMITS = (
    limits.SEATS,
    limits.AGENTS,
    limits.STRATEGIES,
    limits.ROWS,
    limits.RUN_BYTES,
    limits.SWEEP_CELLS,
    limits.LEAGUE_PLAYERS,
    limits.TOURNAMENT_FILES,
    limits.ANALYSED_STRATEGIES,
    limits.PLANS,
    limits.FILE_BYTES,
    limits.UPLOAD_BYTES,
    limits.LIVE_AGENTS,
    limits.LIVE_CELLS,
    limits.ROOM_STUDENTS,
)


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
        "# Strategies and presets",
        "`pokermodel list` prints these with your own, and also the [games](games.md),\n"
        "[learning rules](model.md#learning) and "
        "[seatings](../how-to/births-and-networks.md#seat-agents-on-a-network). "
        "A strategy plays hold'em unless its games are given.",
    ]
    described: dict[str, str] = {}  # Each parameter's line, and the first entry that has it.
    for heading in ("Strategies", "Presets"):
        rows = []
        for entry in catalogue()[heading]:
            lines = [entry.help.removesuffix(" Games: hold'em.")]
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
    return [
        "# Limits",
        "Every input has a limit, and a request past one is refused at once with a message that gives it.\n"
        "These are the ones that you are most likely to meet. "
        "[`limits.py`](../../pokermodel/base/limits.py) has them all.",
        table(["At most", "Of what"], [(f"{limit.most:,}", limit.what) for limit in LISTED_LIMITS]),
        f"Two limits shape play instead. After {limits.STREET_RAISES.most:,} bets and raises on one street, "
        f"players can only call or fold.\n`view.moves` holds the first {limits.LOGGED_MOVES.most} moves "
        "of a hand.",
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

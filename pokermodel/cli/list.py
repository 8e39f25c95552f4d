"""`pokermodel list`: the strategies, games, learning rules, seatings and presets."""

import shutil
import textwrap

from pokermodel.cli.catalogue import catalogue
from pokermodel.cli.options import PluginFlag

_INDENT = 26


def list(plugin: PluginFlag = None) -> None:
    """Show the strategies, games, learning rules, seatings and presets."""
    width = max(min(shutil.get_terminal_size().columns, 120), 2 * _INDENT)
    for heading, entries in catalogue().items():
        print(heading)
        for entry in entries:
            lines = [(f"  {entry.name}", entry.help), *(("", detail) for detail in entry.details)]
            for name, text in lines:
                start = f"{name} ".ljust(_INDENT)
                print(
                    textwrap.fill(text, width, initial_indent=start, subsequent_indent=" " * _INDENT) or name
                )
        print()

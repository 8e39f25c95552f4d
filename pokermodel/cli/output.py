"""What commands print: results on standard output, progress and messages on standard error."""

import json
import sys
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from contextvars import ContextVar
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, TextIO

import typer

from pokermodel.base.errors import InputWarning
from pokermodel.base.text import Block, Heading, TextTable, table_text
from pokermodel.files.writing import write_provenance

_LOG_SECONDS = 30
_UNWRAPPED = 10_000
_MOST_FITTED_ROWS = 1_000  # Fitting a table to the terminal takes a millisecond a row.
_json_output: ContextVar[TextIO] = ContextVar("json_output")


def _reserve_output(context: typer.Context, wanted: bool) -> bool:
    """Keep standard output for `print_json`. What a strategy prints goes to standard error."""
    if wanted:
        _json_output.set(sys.stdout)
        context.find_root().with_resource(redirect_stdout(sys.stderr))
    return wanted


# It is eager, so that it takes effect before any plugin is loaded.
JsonFlag = Annotated[
    bool, typer.Option("--json", callback=_reserve_output, is_eager=True, help="Print JSON for programs.")
]


def print_json(value: object) -> None:
    print(json.dumps(value, allow_nan=False, default=_json_number), file=_json_output.get())


def _json_number(number: Decimal | Fraction) -> int | float:
    """Money is whole where it can be."""
    return int(number) if isinstance(number, Decimal) and number == int(number) else float(number)


def print_message(text: str) -> None:
    print(text, file=sys.stderr)


def record(written: Path, command: str, made_by: Mapping[str, Any], inputs: Iterable[Any] | None) -> None:
    """Note beside a result what made it, and tell the user of it."""
    write_provenance(written, command, made_by, inputs)
    print_message(f"Wrote {written}")


@contextmanager
def plain_warnings() -> Iterator[None]:
    """Print each warning for users once, as a line with no source code."""
    shown: set[str] = set()
    show_in_full = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *place: Any, **more: Any) -> None:
        if not issubclass(category, InputWarning):
            show_in_full(message, category, *place, **more)
        elif str(message) not in shown:
            shown.add(str(message))
            print_message(f"Warning: {message}")

    with warnings.catch_warnings(action="always", category=InputWarning):
        warnings.showwarning = show
        yield


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], text_columns: int = 1) -> None:
    """A table for people. The first `text_columns` align left, and the rest right."""
    if len(rows := list(rows)) > _MOST_FITTED_ROWS:
        print(table_text(header, rows, text_columns))
        return

    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, name in enumerate(header):
        table.add_column(Text(name), justify="left" if index < text_columns else "right", overflow="fold")
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else _UNWRAPPED).print(table)


def print_blocks(blocks: Iterable[Block]) -> None:
    """A report, with a blank line between its parts. Empty text is left out."""
    gap = ""
    for block in filter(None, blocks):
        print(end=gap)
        if isinstance(block, TextTable):
            print(end=block.title and f"{block.title}\n")
            print_table(*block[1:])
        else:
            print(f"{block}\n{'=' * len(block)}" if isinstance(block, Heading) else block)
        gap = "" if isinstance(block, Heading) else "\n"


@contextmanager
def progress_bar(label: str, *, logged: bool = False) -> Iterator[Callable[[int, int], None]]:
    """A bar with the time left. Call what it yields with (done, total).

    Away from a terminal it shows nothing or, if it is `logged`, a line every half minute.
    """
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console, next_line = Console(stderr=True), time.monotonic() + _LOG_SECONDS

    def show(done: int, total: int) -> None:
        nonlocal next_line
        bar.update(task, completed=done, total=total)
        if logged and bar.disable and time.monotonic() > next_line:
            console.print(bar)
            next_line = time.monotonic() + _LOG_SECONDS

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(label, total=None)
        yield show

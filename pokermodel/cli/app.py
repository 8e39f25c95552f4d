"""The list of commands, and the one place where errors become exit codes."""

import errno
import io
import os
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, Any

import typer

from pokermodel import __version__
from pokermodel._compile import Stopped
from pokermodel.base.errors import InputError, StrategyError
from pokermodel.cli.interrupts import INTERRUPTED, prompt_interrupts
from pokermodel.cli.output import plain_warnings
from pokermodel.strategies.failures import failure, strategy_in

# Each command is the function of its name in the module of its name. The modules import
# pandas, Numba and the like inside their functions, so that `--help` stays quick.
COMMANDS: tuple[str, ...] = (
    "serve",
    "run",
    "match",
    "tournament",
    "check",
    "sweep",
    "study",
    "list",
    "equity",
    "replay",
    "stats",
    "decide",
    "analyze",
    "solve",
)  # fmt: skip
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_UsageError: Any = typer.BadParameter.__base__  # Click's, or Typer's own copy of it. Typer exports neither.


def build_app() -> typer.Typer:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

    @app.callback(invoke_without_command=True)
    def pokermodel(
        context: typer.Context,
        version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
    ) -> None:
        """A laboratory for the evolution of poker strategies. With no command, it opens the dashboard."""
        if version:
            print(f"pokermodel {__version__}")
            raise typer.Exit
        if context.invoked_subcommand is None:
            import_module("pokermodel.cli.serve").serve()

    for name in COMMANDS:
        app.command(name)(getattr(import_module(f"pokermodel.cli.{name}"), name))
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command. Bad input exits 2, and a failing strategy 1, without a traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A Windows pipe cannot carry every name or sign.
    try:
        with prompt_interrupts(), plain_warnings():
            code = _run_command(arguments)
        sys.stdout.flush()
    except (KeyboardInterrupt, Stopped):
        sys.exit(INTERRUPTED)
    except OSError as error:
        if not isinstance(error, BrokenPipeError):  # A reader that has gone needs no message.
            if error.errno not in _NO_ROOM:
                raise
            print(f"Error: Cannot write {error.filename or 'the output'}: {error.strerror}.", file=sys.stderr)
        _drop_output()
        sys.exit(1)
    except _UsageError as error:
        command = error.ctx.command_path if error.ctx else "pokermodel"
        print(f"Error: {error.format_message()}\nSee `{command} --help`.", file=sys.stderr)
        sys.exit(2)
    except (InputError, StrategyError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
    sys.exit(code or 0)


def _run_command(arguments: Sequence[str] | None) -> int | None:
    try:
        return build_app()(args=arguments, prog_name="pokermodel", standalone_mode=False)
    except SystemExit as stop:  # Away from a table too, a strategy's exit() must not pass for success.
        if strategy := strategy_in(traceback.walk_tb(stop.__traceback__)):
            raise failure(strategy, stop) from stop
        raise


def _drop_output() -> None:
    """Without this, Python would try to write it again as it exits, and complain."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

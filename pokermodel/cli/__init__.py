"""The `pokermodel` command. Its commands and flags are public; the Python in this package is not."""

from pokermodel.cli.app import main

__all__ = ["main"]

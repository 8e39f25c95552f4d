"""The commands in the manual and on the pages work in cmd.exe and PowerShell, as well as a POSIX shell."""

import re
from importlib.util import find_spec

import pytest

from tests.conftest import ROOT
from tests.test_docs import BLOCK, PAGES, every

PROGRAM = r"(?:[A-Z_]+=\S+ )*(?:pokermodel|python|pip|pipx|uv|solara|dask|pytest) "
FAULTS = {
    "'": "use double quotes",
    r"\\$": "keep a command on one line",
    r"\s#": "cmd.exe passes a comment on as arguments, so say it in the prose or on a line of its own",
    r"[,;(){}]": "put double quotes round the argument",
    r"&&": "give each command a line",
    r"^[A-Z_]+=": "say in the prose which variable to set",
}


def faults(command):
    unquoted = re.sub(r'"[^"]*"', "", command)
    found = [advice for pattern, advice in FAULTS.items() if re.search(pattern, unquoted)]
    return found + ["each shell spells variables its own way"] * ("$" in command)


def commands(text):
    """The lines of blocks, and the spans of code, that start with a program which every system has."""
    blocks = "\n".join(code for language, code in BLOCK.findall(text) if language not in ("python", "toml"))
    spans = re.findall(r"`([^`]+)`", BLOCK.sub("", text))
    lines = [line.removeprefix("$ ") for line in blocks.splitlines()]
    return [line for line in [*lines, *spans] if re.match(PROGRAM, line)]


@pytest.mark.parametrize(
    "command",
    [
        "pokermodel match 'a b'",
        "pokermodel match a \\",
        "pokermodel list  # All.",
        "pokermodel run --population a=1,b=2",
        "pokermodel list && pokermodel run",
        "POKERMODEL_CACHE=x pokermodel run",
        'pokermodel run "$FILE"',
    ],
)
def test_a_command_for_posix_alone_is_noticed(command):
    assert commands(f"```sh\n{command}\n```\nOr `{command}`.") == [command, command]
    assert len(faults(command)) == 1


@every(PAGES)
def test_the_commands_suit_every_shell(page):
    found = {command: faults(command) for command in commands(page.read_text(encoding="utf-8"))}
    assert {command: advice for command, advice in found.items() if advice} == {}


def test_a_command_after_a_prompt_is_checked_too():
    assert commands("```console\n$ pokermodel match 'a b'\n```") == ["pokermodel match 'a b'"]


@every(PAGES)
def test_no_argument_is_shown_in_single_quotes(page):
    """This covers an argument that stands alone, in the prose or in a command's help."""
    text = BLOCK.sub(lambda block: block[2] * (block[1] == "text"), page.read_text(encoding="utf-8"))
    assert re.findall(r"(?<=[\s`])'\w[^'\n]*'", text) == []


@every(PAGES)
def test_the_modules_that_commands_run_exist(page):
    modules = re.findall(r"python -m ([\w.]+)", page.read_text(encoding="utf-8"))
    assert [module for module in modules if not find_spec(module)] == []


def test_no_code_quotes_a_command_for_posix_alone():
    sources = {path.name: path.read_text(encoding="utf-8") for path in ROOT.glob("pokermodel/**/*.py")}
    guilty = [name for name, text in sources.items() if re.search(r"shlex\.(join|quote)", text)]
    assert guilty == [], "Use double quotes, which are all that cmd.exe knows."

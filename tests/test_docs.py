"""The manual's examples print what they say, its links lead somewhere, and it matches the code.

An example says what a `print` prints in a comment: on the same line, or on the lines right below it.
In a `console` block, what follows `$ pokermodel ...` is that command's output. Spacing is not compared.
"""

import inspect
import re
import shlex
from collections import defaultdict
from importlib import import_module
from pathlib import Path

import pytest

from docs.make_reference import pages
from pokermodel import __version__
from tests.conftest import ROOT
from tests.released.recording import PACKAGES, code_words

PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *ROOT.glob("batch_runs/*.md")])
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"# ([\w-]+\.\w+)\n")
PRINT = re.compile(r"^ *print\(.*?((?:  # .*)?\n(?: *# .*\n)*)", re.MULTILINE)
COMMAND = re.compile(r"^\$ pokermodel (.+)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def every(chosen):
    return pytest.mark.parametrize("page", chosen, ids=lambda page: str(page.relative_to(ROOT)))


def said_by_prints(text):
    """What the comment on each `print` says, by the number of its line."""
    return {
        text.count("\n", 0, found.start()) + 1: re.sub(r"(?m)^ *# ", "", found[1])
        for found in PRINT.finditer(text)
    }


def wrong_outputs(page, cli):
    """Run a page's examples, and list the outputs that differ as (what it says, what was printed).

    A block whose first line is `# name.ext` is saved under that name, in the working folder.
    """
    text, printed, outputs = page.read_text(encoding="utf-8"), defaultdict(list), []

    def record(*values):
        printed[inspect.currentframe().f_back.f_lineno] += map(str, values)

    namespace = {"__name__": "example", "print": record}
    for block in BLOCK.finditer(text):
        language, code = block.groups()
        if named := FILE_NAME.match(code):
            Path(named[1]).write_text(code[named.end() :], encoding="utf-8")
        elif language == "python":
            exec(compile("\n" * text.count("\n", 0, block.start(2)) + code, page, "exec"), namespace)
        elif language == "console":
            outputs += [(said, cli(*shlex.split(line)).out) for line, said in COMMAND.findall(code) if said]
    stated = {line: said for line, said in said_by_prints(text).items() if said.strip()}
    outputs += [(said, " ".join(printed[line])) for line, said in stated.items()]
    return [(said.strip(), got.strip()) for said, got in outputs if said.split() != got.split()]


@every([page for page in PAGES if re.search("```(python|console)", page.read_text(encoding="utf-8"))])
def test_the_examples_print_what_they_say(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert wrong_outputs(page, cli) == []


@pytest.mark.parametrize(
    ("language", "example", "wrong"),
    [
        ("python", "print(6 * 7)  # 42", []),
        ("python", "print(6 * 7)  # 43", [("43", "42")]),
        ("python", "for n in (1, 2):\n    print(n)\n# 1\n# 3", [("1\n3", "1 2")]),
        ("python", "if False:\n    print(1)  # 1", [("1", "")]),
        (
            "console",
            "$ pokermodel --version\n0.1",
            [("0.1", f"pokermodel {__version__}")],
        ),
    ],
)
def test_a_wrong_output_is_noticed(language, example, wrong, cli, tmp_path):
    page = tmp_path / "page.md"
    page.write_text(f"An example:\n\n```{language}\n{example}\n```\n", encoding="utf-8")
    assert wrong_outputs(page, cli) == wrong


@every(PAGES)
def test_every_print_says_what_it_prints(page):
    said = said_by_prints(page.read_text(encoding="utf-8"))
    assert [line for line in said if not said[line].strip()] == []


@pytest.mark.parametrize("package", [f"pokermodel{suffix}" for suffix in PACKAGES])
def test_every_exported_name_is_in_the_manual(package):
    assert set(import_module(package).__all__) - code_words() == set()


@every(PAGES)
def test_the_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@every(PAGES)
def test_the_links_to_sections_name_a_heading(page):
    def anchors(target):
        prose = BLOCK.sub("", (page.parent / (target or page.name)).read_text(encoding="utf-8"))
        headings = re.findall(r"^#+ (.+)", prose, re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    links = re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)\)", page.read_text(encoding="utf-8"))
    assert [(target, anchor) for target, anchor in links if anchor not in anchors(target)] == []


def test_the_files_and_classes_in_the_contributors_guide_exist():
    text = (ROOT / "docs/contributing.md").read_text(encoding="utf-8")
    files = [*ROOT.glob("pokermodel/**/*.py"), *ROOT.glob("tests/**/*.py")]
    source = "\n".join(file.read_text(encoding="utf-8") for file in ROOT.glob("pokermodel/**/*.py"))
    paths = re.findall(r"`([\w/]+\.py)`", text)
    paths += map("/".join, re.findall(r"^\| `(\w+)` \|.*\| `([\w/]+\.py)`", text, re.MULTILINE))
    assert [path for path in paths if not any(file.match(path) for file in files)] == []
    assert (
        set(re.findall(r"`([A-Z][a-z]\w+)[`.]", text)) - set(re.findall(r"(?:class|def) (\w+)", source))
        == set()
    )


def test_the_reference_is_up_to_date():
    stale = [
        path.name
        for path, text in pages().items()
        if path.read_text(encoding="utf-8").split() != text.split()
    ]
    assert stale == [], "Run `python -m docs.make_reference`."

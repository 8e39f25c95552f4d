"""The manual's examples run, its links lead somewhere, and its tables match the code."""

import re

import pytest

from docs.make_reference import pages
from tests.conftest import ROOT

PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *ROOT.glob("batch_runs/*.md")])
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"# ([\w-]+\.\w+)\n")


def every(chosen):
    return pytest.mark.parametrize("page", chosen, ids=lambda page: str(page.relative_to(ROOT)))


@every([page for page in PAGES if "```python" in page.read_text(encoding="utf-8")])
def test_the_examples_run(page, tmp_path, monkeypatch):
    """A block whose first line is `# name.ext` is saved under that name. The other Python blocks are run."""
    monkeypatch.chdir(tmp_path)
    text, namespace = page.read_text(encoding="utf-8"), {"__name__": "example"}
    for block in BLOCK.finditer(text):
        language, code = block.groups()
        if named := FILE_NAME.match(code):
            (tmp_path / named[1]).write_text(code[named.end() :], encoding="utf-8")
        elif language == "python":
            exec(compile("\n" * text.count("\n", 0, block.start(2)) + code, page, "exec"), namespace)
    assert len(namespace) > 2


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


def test_the_reference_is_up_to_date():
    stale = [
        path.name
        for path, text in pages().items()
        if path.read_text(encoding="utf-8").split() != text.split()
    ]
    assert stale == [], "Run `python -m docs.make_reference`."

"""Nothing may assume that the dashboard lies at the root of its host."""

import re

import pytest

from pokermodel.dashboard.pages.registry import PAGES
from pokermodel.dashboard.server.serving import clean_root_path
from tests.conftest import ROOT

HARD_CODED_ROOT = re.compile(
    r"""\s(href|src|action)=["']/ | :(href|src)="[`']/ | (?<![.$])\b(url|import|fetch|open)\(["'`]?/
    | \blocation\.(origin|pathname|host|href\s*=[^=]|assign|replace) | \bhistory\.(push|replace)State""",
    re.VERBOSE,
)


@pytest.mark.parametrize(
    "line",
    [
        '<a href="/lessons">',
        '<img :src="`/static/${name}`">',
        "background: url(/static/icon.svg)",
        'await import("/static/vega.js")',
        "location.origin + path",
        'history.replaceState(null, "", address)',
    ],
)
def test_a_hard_coded_root_is_recognised(line):
    assert HARD_CODED_ROOT.search(line)


def test_no_script_template_or_style_has_a_hard_coded_root():
    files = [
        path
        for folder in ("", "server/", "widgets/**/", "pages/**/")
        for path in ROOT.glob(f"pokermodel/dashboard/{folder}*.*")
        if path.suffix in (".js", ".vue", ".css", ".html") and path.name != "addresses.js"
    ]
    found = [
        f"{path.name}: {line.strip()}"
        for path in files
        for line in path.read_text(encoding="utf-8").splitlines()
        if HARD_CODED_ROOT.search(line)
    ]
    assert files and found == [], "Use the functions in widgets/addresses.js."


def test_every_page_lies_directly_under_the_root():
    assert [page.path for page in PAGES if "/" in page.path] == []


@pytest.mark.parametrize(
    ("given", "clean"),
    [("", ""), ("/", ""), ("poker", "/poker"), ("/user/a%40b//proxy/1/", "/user/a%40b/proxy/1")],
)
def test_a_root_path_is_tidied(given, clean):
    assert clean_root_path(given) == clean


@pytest.mark.parametrize(
    "path",
    ["https://hub.example/a", "/a?b", "/a/../b", '/"><b>', "/{a}", "/%7Ba%7D", "/a b", "/5%", "/a" * 501],
)
def test_a_bad_root_path_is_refused_before_the_server_starts(cli, path):
    finished = cli("serve", "--port", 0, "--no-open", "--root-path", path)
    assert finished.code == 2
    assert "--root-path" in finished.err

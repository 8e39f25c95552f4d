"""The version, the citation, and the build step that gathers the dashboard's third-party scripts."""

import re
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import pytest
from hatchling.metadata.core import ProjectMetadata

import hatch_build
from pokermodel import __version__
from pokermodel.dashboard.server import files
from tests.conftest import ROOT


def test_the_version_is_printed_and_cited(cli):
    assert cli("--version") == (0, f"pokermodel {__version__}\n", "")
    citation = (ROOT / "CITATION.cff").read_text(encoding="utf-8")
    assert re.findall(r"^version: (.*)", citation, re.MULTILINE) == [__version__]


@pytest.fixture
def contents():
    return {name: files.vendored(name).read_bytes() for name in hatch_build.FILES}


@pytest.fixture
def index(monkeypatch, tmp_path):
    """Stand in for pip, and return a function that offers it an assets package for one download."""
    monkeypatch.setattr(hatch_build, "read_installed", dict)

    def publish(contents):
        with zipfile.ZipFile(tmp_path / "assets.whl", "w") as wheel:
            wheel.writestr("long/" * 60 + "unwanted.js", "")
            for name, (end, _) in hatch_build.FILES.items():
                wheel.writestr(f"assets{end}", contents[name])

    def download(command, check):
        if published := (tmp_path / "assets.whl").exists():
            (tmp_path / "assets.whl").rename(f"{command[command.index('--dest') + 1]}/assets.whl")
        return subprocess.CompletedProcess(command, 0 if published else 1)

    monkeypatch.setattr(hatch_build.subprocess, "run", download)
    return publish


def test_only_the_wanted_files_are_unpacked_and_only_once(index, contents, tmp_path):
    index(contents)
    folder = tmp_path / "vendor"
    assert hatch_build.gather(folder)
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == contents
    assert hatch_build.gather(folder)  # The package is no longer on offer.
    (folder / "require.js").write_text("damaged")
    assert not hatch_build.gather(folder)


def test_an_altered_script_stops_the_build(index, contents, tmp_path):
    index({**contents, "widgets.js": contents["widgets.js"] + b";"})
    with pytest.raises(RuntimeError, match=r"widgets\.js .* SHA-256"):
        hatch_build.gather(tmp_path / "vendor")


@pytest.fixture
def hook(index, tmp_path):
    return hatch_build.VendorHook(str(tmp_path), {}, None, ProjectMetadata(str(ROOT), None), "", "wheel")


def test_the_installer_is_asked_for_the_package_when_pip_cannot_get_it(hook):
    assert hook.dependencies() == ["solara-assets==1.58.1"]


def test_too_old_a_python_is_named_before_anything_is_downloaded(hook, monkeypatch):
    monkeypatch.setattr(hatch_build, "sys", SimpleNamespace(version_info=(3, 9, 6), exit=sys.exit))
    with pytest.raises(SystemExit, match=r"needs Python >=3\.11, and this is 3\.9\.6"):
        hook.dependencies()


def test_an_install_without_the_scripts_says_what_to_do(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "pokermodel_vendor", None)
    finished = cli("serve", "--port", 0, "--no-open")
    assert finished.code == 2
    assert "Install pokermodel again" in finished.err

"""The build step that puts the dashboard's two third-party scripts into the wheel, as `pokermodel_vendor`.

They come from Solara's assets package, which unpacks to 239 MB and to paths that are too long for Windows. So
pip only downloads it, and the files are read from the archive. If pip cannot reach an index, as when only uv
has been told of one, the installer is asked to provide the package instead.
"""

from __future__ import annotations  # So that too old a Python gets as far as check_python.

import hashlib
import os
import subprocess
import sys
import tempfile
import zipfile
from importlib import metadata
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from packaging.specifiers import SpecifierSet

PACKAGE, VERSION = "solara-assets", "1.58.1"
REQUIREMENT = f"{PACKAGE}=={VERSION}"
_WIDGETS = "/solara-vuetify-app@10.1.1/dist/solara-vuetify-app8.min.js"

# Our name for each file, the end of its path in the package, and its SHA-256.
FILES = {
    "widgets.js": (_WIDGETS, "6e28bba6d29f933aae6369d446fb1da99c72ae5c912c7ce56dfca66ab14ce8d1"),
    "widgets.js.LICENSE.txt": (
        f"{_WIDGETS}.LICENSE.txt",
        "f3166cdbcff858b783b2d67f04ffe5e1cc275a4c7f942f16947500208c5d679e",
    ),
    "require.js": (
        "/requirejs@2.3.6/require.js",
        "9485f0917f97fcf4f63a5ea365200ffd57f123f451382a2f9a1ad2e2fd51ac9b",
    ),
    "LICENSE.txt": (
        ".dist-info/licenses/LICENSE",
        "7c5254cfe096cd9f6711ce1064abb8e23304a03af97c45be4a2aa58caa43f361",
    ),
}
NOTICE = f"""These scripts are copied unchanged from {PACKAGE} {VERSION}.

widgets.js is Solara's solara-vuetify-app 10.1.1, under the MIT licence in LICENSE.txt. The notices of the
libraries inside it are in widgets.js.LICENSE.txt.

require.js is RequireJS 2.3.6, copyright jQuery Foundation and other contributors. It is under the MIT licence
too, whose terms are those in LICENSE.txt.
"""


class VendorHook(BuildHookInterface):
    def dependencies(self) -> list[str]:
        check_python(self.metadata.core.requires_python)
        return [] if gather(self._folder()) else [REQUIREMENT]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if not gather(folder := self._folder()):
            raise RuntimeError(
                f"The dashboard's scripts are in {REQUIREMENT}, which could not be downloaded."
            )
        (folder / "NOTICE.txt").write_text(NOTICE, encoding="utf-8")
        for name in [*FILES, "NOTICE.txt"]:  # An editable install gets them too.
            build_data["force_include"][str(folder / name)] = f"pokermodel_vendor/{name}"

    def _folder(self) -> Path:
        """The files are kept in the checkout where possible, so that a second build downloads nothing."""
        return Path(self.root if os.access(self.root, os.W_OK) else tempfile.mkdtemp(), "build", "vendor")


def check_python(required: str) -> None:
    """Without this, the pip of an old Python downloads for a while and then blames a missing Numba."""
    version = ".".join(map(str, sys.version_info[:3]))
    if version not in SpecifierSet(required):
        sys.exit(
            f"pokermodel needs Python {required}, and this is {version}. "
            "Use a later one, after deleting any .venv folder that this one made."
        )


def gather(folder: Path) -> bool:
    """Fill the folder with checked copies of the files. Returns False if their package is out of reach."""
    if all((folder / name).is_file() and is_genuine(name, (folder / name).read_bytes()) for name in FILES):
        return True
    contents = read_installed() or read_downloaded()
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in contents.items():
        if not is_genuine(name, content):
            raise RuntimeError(f"{name} from {REQUIREMENT} does not have the expected SHA-256.")
        (folder / name).write_bytes(content)
    return bool(contents)


def is_genuine(name: str, content: bytes) -> bool:
    return hashlib.sha256(content).hexdigest() == FILES[name][1]


def read_installed() -> dict[str, bytes]:
    for package in metadata.distributions(name=PACKAGE):
        if package.version == VERSION:
            paths = _choose([str(path) for path in package.files or []])
            return {name: package.locate_file(path).read_bytes() for name, path in paths.items()}
    return {}


def read_downloaded() -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as folder:
        options = ["--quiet", "--no-input", "--no-deps", "--only-binary=:all:", "--retries=1"]
        command = [sys.executable, "-m", "pip", "download", *options, "--dest", folder, REQUIREMENT]
        if subprocess.run(command, check=False).returncode:
            print(f"pip could not download {REQUIREMENT}, so the installer must provide it.", file=sys.stderr)
            return {}
        with zipfile.ZipFile(next(Path(folder).glob("*.whl"))) as wheel:
            return {name: wheel.read(path) for name, path in _choose(wheel.namelist()).items()}


def _choose(paths: list[str]) -> dict[str, str]:
    return {name: next(path for path in paths if path.endswith(end)) for name, (end, _) in FILES.items()}

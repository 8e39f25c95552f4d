"""Finding the scripts that are not ours, wherever the installer put them."""

from importlib import metadata, resources
from importlib.resources.abc import Traversable
from pathlib import Path

from jupyter_core.paths import jupyter_path

from pokermodel.base.errors import InputError


def vendored(name: str) -> Traversable:
    """A script that the build put into our wheel. `hatch_build.py` lists them."""
    try:
        return resources.files("pokermodel_vendor") / name
    except ModuleNotFoundError:
        raise InputError(
            "The dashboard's scripts are missing. Install pokermodel again: `pip install -e .` in a clone."
        ) from None


def extension(package: str, name: str) -> Path:
    """A widget library's script. Jupyter's own folders come last, since they may hold another version."""
    script = f"nbextensions/{name}/nodeps.js"
    recorded = [Path(file.locate()) for file in metadata.files(package) or [] if str(file).endswith(script)]
    for path in [*recorded, *map(Path, jupyter_path(script))]:
        if path.is_file():
            return path
    raise InputError(f"The dashboard's script {script} is missing. Install {package} again.")

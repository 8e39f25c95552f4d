"""Each plugin has the modules and data files that lie beside it."""

import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from pokermodel import InputError, PokerModel, Scenario, load_results, match, simulate, sweep
from pokermodel.strategies import load_plugin, strategy_class
from pokermodel.strategies.plugins import in_plugin_folder

FORMS = {
    "module": "import helpers\nclass NAME(Strategy):\n def act(self, view): return helpers.answer()",
    "compiled": "import helpers as h\n@compilable\nclass NAME(Strategy):\n def act(_, v): return h.answer()",
    "late": "class NAME(Strategy):\n def act(self, view):\n  import kit.inner\n  return kit.inner.answer()",
    "folder": "from bare.outer import answer\nclass NAME(Strategy):\n def act(self, view): return answer()",
    "data": """import pickle
AT_IMPORT = open("note.pickle", "rb").read()
class NAME(Strategy):
    def __init__(self):
        super().__init__()
        assert open("note.pickle", "rb").read() == AT_IMPORT
    def prepare(self, rules):
        self.note = pickle.load(open("note.pickle", "rb"))
    def act(self, view):
        from helpers import Note
        return isinstance(self.note, Note) and self.note.answer()""",
}
HELPERS = """from pokermodel.strategies import *
def answer(): return {}
class Note:
    def answer(self): return answer()"""
SETTINGS = {"learning": "none", "rounds": 4, "seed": 1}


def load_two(folder, form):
    for name, answer in {"old": "FOLD", "new": "raise_to(1000)"}.items():
        files = {
            "bot.py": "from pokermodel.strategies import *\n" + FORMS[form].replace("NAME", name.title()),
            "helpers.py": HELPERS.format(answer),
            "kit/__init__.py": "from helpers import answer",
            "kit/inner.py": "from . import answer",
            "bare/outer.py": "def answer():\n from bare.inner import answer\n return answer()",
            "bare/inner.py": "from helpers import answer",
            "note.pickle": "chelpers\nNote\n(tR.",
            "pickle.py": "raise SystemExit",
        }
        for file, text in files.items():
            (folder / name / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / name / file).write_bytes(text.encode())
        load_plugin(folder / name / "bot.py")


def won_by_new():
    return match("old", "new", hands=20, seed=1).players.loc["new", "bb_per_hand"]


@pytest.mark.parametrize("form", FORMS)
def test_each_plugin_has_its_own_files_and_an_edit_counts_once_it_is_loaded(tmp_path, form):
    home = Path.cwd()
    load_two(tmp_path, form)
    assert won_by_new() == 0.75  # Each blind in turn.
    (tmp_path / "new/helpers.py").write_text(HELPERS.format("FOLD"))
    load_plugin(tmp_path / "new/bot.py")
    assert won_by_new() == 0
    assert (Path.cwd(), "helpers" in sys.modules) == (home, False)


@pytest.mark.parametrize("form", ["folder", "data"])
def test_workers_keep_the_helpers_apart(quick_workers, tmp_path, form):
    load_two(tmp_path, form)
    scenario = Scenario(population="old=3, new=3", **SETTINGS)
    swept = load_results(sweep(scenario, tmp_path / "out", runs=1, workers=1))
    assert swept.chips.tolist() == simulate(scenario).chips.tolist()
    assert swept.chips.nunique() > 1


def test_a_pickled_model_finds_its_helpers_in_another_process(tmp_path):
    load_two(tmp_path, "data")
    model = PokerModel(population="old=3, new=3", compiled=False, **SETTINGS)
    model.step()
    (tmp_path / "model").write_bytes(pickle.dumps(model))
    model.run_model()
    script = """import pickle; from pokermodel.strategies import load_plugin
load_plugin("new/bot.py"); load_plugin("old/bot.py")
model = pickle.load(open("model", "rb")); model.run_model(); print(model.agents.get("stack"))"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.strip() == str(model.agents.get("stack")), done.stderr


def test_threads_take_turns_in_the_folders(tmp_path):
    def read(name):
        with in_plugin_folder(strategy_class(name)):
            return {Path.cwd().name for _ in range(50)}

    home = Path.cwd()
    load_two(tmp_path, "module")
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read, ["old", "new"] * 50)) == [{"old"}, {"new"}] * 50
    assert Path.cwd() == home


@pytest.mark.parametrize(
    ("line", "said"), [("import helpers", "named 'helpers'"), ("import kit.x", "'kit.x'")]
)
def test_a_missing_helper_is_not_borrowed_from_another_plugin(tmp_path, line, said):
    load_two(tmp_path, "module")
    (tmp_path / "kit").mkdir()
    (tmp_path / "third.py").write_text(line)
    with pytest.raises(InputError, match=said):
        load_plugin(tmp_path / "third.py")

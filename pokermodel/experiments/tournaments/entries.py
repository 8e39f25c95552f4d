"""What was handed in, as course sites export it, and which file of each student's is the entry."""

import os
import re
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.experiments.tournaments.records import MANIFEST, NO_STRATEGY, Fault
from pokermodel.experiments.user_code import digest, file_digest
from pokermodel.solving.policy import SUFFIX

_SUFFIXES = (".py", SUFFIX)
_LITTER = re.compile(r"__MACOSX|__pycache__|\.DS_Store|\._.*|\.git|\.ipynb_checkpoints|Thumbs\.db")
_SIGNS = ("pyvenv.cfg", MANIFEST)  # Of folders that hold nothing of a student's.
_TEST_NAME = re.compile(r"(?<![a-z])(tests?|try)(?![a-z])", re.IGNORECASE)


class Entry(NamedTuple):
    """A file that may be a student's entry."""

    label: str  # Its path in the tournament's folder.
    path: Path


class HandIn(NamedTuple):
    """One student's file or folder."""

    name: str  # In the marks.
    label: str
    entries: tuple[Entry, ...]
    files: tuple[Path, ...]  # Of every kind, at any depth.
    is_folder: bool


class Trial(NamedTuple):
    """What a file did when it was run."""

    fault: Fault | None
    used: frozenset[Path]  # What it imported, and the data that it opened.
    defines: bool  # Whether it has a strategy of its own.
    plays: bool  # Whether it began a match.
    warnings: Sequence[str] = ()
    printed: str = ""

    @property
    def may_play(self) -> bool:
        """A file that failed may be the entry, so another does not play in its place."""
        return not self.fault or self.fault.kind != NO_STRATEGY


def hand_in_at(path: Path) -> HandIn:
    path = path.resolve() if path.is_dir() else path  # So that `.` has a name.
    return _hand_ins([path], path.parent)[0]


def find_hand_ins(folder: Path) -> list[HandIn]:
    """Each file or folder in it. A folder that is there alone, as from a zip, is taken to hold the class."""
    if not folder.is_dir():
        raise InputError(
            f"{folder} is not a folder. Give the folder of the entries, unpacked if it is a zip."
        )
    paths = [folder]
    while len(paths) == 1 and paths[0].is_dir():
        _, folders, files = next(_walk(paths[0]))
        paths = [paths[0] / name for name in sorted(folders + files) if not _is_hidden(Path(name))]
    hand_ins = _hand_ins(paths, folder)
    if not any(each.entries for each in hand_ins):
        raise InputError(f"{folder} holds no .py files, and no .policy files.")
    return hand_ins


def _hand_ins(paths: list[Path], root: Path) -> list[HandIn]:
    """A student is known by the folder's name or the file's stem, with its ending if another shares that."""
    held = {
        path: [Path(at, name) for at, _, files in _walk(path) for name in files] if path.is_dir() else [path]
        for path in paths
    }
    labels = {
        file: _readable(file.relative_to(root).as_posix())
        for path, files in held.items()
        for file in files
        if file.suffix.lower() in _SUFFIXES and not _is_hidden(file.relative_to(path))
    }
    limits.TOURNAMENT_FILES.check(len(labels) + sum(file not in labels for file in paths), str(root))
    stems = {path: _readable(path.stem if path in labels else path.name) for path in paths}
    counts, names = Counter(stems.values()), dict[Path, str]()
    for path, stem in stems.items():
        name = stem if counts[stem] == 1 else _readable(path.name)
        while name in names.values():
            name += "'"
        names[path] = name
    return [
        HandIn(
            names[path],
            _readable(path.relative_to(root).as_posix()),
            tuple(Entry(labels[file], file.resolve()) for file in files if file in labels),
            tuple(file.resolve() for file in files),
            path.is_dir(),
        )
        for path, files in held.items()
    ]


def sort_files(
    hand_ins: Sequence[HandIn], trials: Mapping[Entry, Trial]
) -> tuple[dict[HandIn, Entry | Fault], dict[str, str]]:
    """Each student's entry, or why there is none. Then the files that are no entries, each with why."""
    reasons, outcomes = _scripts(hand_ins, trials), dict[HandIn, Entry | Fault]()
    for each in hand_ins:
        for entry in each.entries:
            # One that plays a match as it loads may be a test with a sparring partner, so it ousts nothing.
            if (trial := trials[entry]).defines and not trial.plays and entry not in reasons:
                reasons |= {
                    other: f"It is a helper of {entry.label}."
                    for other in each.entries  # Never a classmate's file.
                    if other.path in trial.used and entry.path not in trials[other].used
                }
        rest = [entry for entry in each.entries if entry not in reasons]
        if choices := [entry for entry in rest if trials[entry].may_play]:
            outcomes[each] = choices[0] if len(choices) == 1 else _unclear(choices, trials)
            reasons |= {entry: "It defines no strategy." for entry in rest if entry not in choices}
        elif each.entries and not each.is_folder and not rest:
            outcomes[each] = Fault(kind=NO_STRATEGY, message=reasons.pop(each.entries[0]))
        else:
            outcomes[each] = rest[0] if len(rest) == 1 else _no_entry(each)
    return outcomes, {entry.label: reasons[entry] for entry in sorted(reasons)}


def _scripts(hand_ins: Sequence[HandIn], trials: Mapping[Entry, Trial]) -> dict[Entry, str]:
    """The files that only try out another's strategy, or that their student has set aside."""
    reasons, playable = {}, [entry for entry, trial in trials.items() if trial.may_play]
    for each in hand_ins:
        for entry in each.entries:
            trial = trials[entry]
            beside = any(other != entry and other in playable for other in each.entries)
            imports = any(other.path in trial.used for other in playable)
            borrows = not trial.defines and (
                trial.plays or not trial.fault or (imports and not trial.may_play)
            )
            named = _TEST_NAME.search(entry.label.removeprefix(each.label) or entry.label)
            if beside and entry.path.name.startswith("_"):
                reasons[entry] = "Its name starts with an underscore."
            elif (beside or imports) and (borrows or (named and (imports or trial.fault))):
                reasons[entry] = "It is a script that tries out another file's strategy."
    return reasons


def _unclear(choices: list[Entry], trials: Mapping[Entry, Trial]) -> Fault:
    failed = [f" {each.label} failed: {fault.message}" for each in choices if (fault := trials[each].fault)]
    message = (
        f"It is unclear whether {' or '.join(each.label for each in choices)} is to play. A folder is one "
        "student's: keep one file, and start the others' names with an underscore."
    )
    return Fault(kind="several files", message=f"{''.join(failed)} {message}".strip())


def _no_entry(hand_in: HandIn) -> Fault:
    names = textwrap.shorten(", ".join(_readable(file.name) for file in hand_in.files), 200) or "nothing"
    found = f"It holds {names}." if hand_in.is_folder else "Unpack an archive, or correct the name's ending."
    return Fault(kind=NO_STRATEGY, message=f"An entry is a .py or .policy file with a strategy. {found}")


def entry_digest(entry: Entry, others: set[Path]) -> str:
    """Of its file, and of the others that it may use, by where they lie from it."""
    folder, files = entry.path.parent, sorted(file for file in others - {entry.path} if file.is_file())
    listed = "".join(f"/{os.path.relpath(file, folder)}:{file_digest(file)}" for file in files)
    return file_digest(entry.path) + (listed and digest([ascii(listed)]))


def _walk(folder: Path) -> Iterator[tuple[str, list[str], list[str]]]:
    """All but litter, virtual environments and tournaments' marks."""
    for parent, folders, files in os.walk(folder, onerror=_refuse):
        wanted = sorted(filterfalse(_LITTER.fullmatch, folders))
        folders[:] = [
            n for n in wanted if not any(os.access(Path(parent, n, sign), os.F_OK) for sign in _SIGNS)
        ]
        yield parent, folders, sorted(filterfalse(_LITTER.fullmatch, files))


def _refuse(error: OSError) -> None:
    raise InputError(f"Cannot read {error.filename}: {error.strerror}. Make it readable, or move it away.")


def _is_hidden(path: Path) -> bool:
    return path.name == "__init__.py" or any(part.startswith(".") for part in path.parts)


def _readable(name: str) -> str:
    """macOS parts accents from their letters, and an old zip's names may not be Unicode at all."""
    whole = unicodedata.normalize("NFC", name.encode(errors="replace").decode())
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", "?", whole)

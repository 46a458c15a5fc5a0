"""The marks that an instructor gives to written answers. Marking reads their files, and never writes to them."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ...base.errors import InputError
from ...exercises.questions.task import Task

FILE_STEM, FORMAT = "written-marks", "nlwidgets-written-marks"


@dataclass(frozen=True)
class HandMark:
    """`mark` is None while there is only a comment. `time` is in milliseconds."""

    mark: float | None
    out_of: float
    comment: str
    time: float

    def points(self, task: Task) -> float | None:
        """The same share of the question's points, should they have changed."""
        return self.mark * task.points / self.out_of if self.mark and self.out_of != task.points else self.mark


def is_written(task: Task) -> bool:
    return task.form == "written"


def answer_key(question: str, variant: int, answer: object) -> str:
    """A mark belongs to the words, so it outlasts a change of name, file or class list, but not of answer."""
    return hashlib.sha256(json.dumps([question, variant, str(answer).split()]).encode()).hexdigest()[:20]


def files_in(folder: Path) -> list[Path]:
    """A browser numbers its downloads, and several people may share the marking."""
    return sorted(folder.glob(f"{FILE_STEM}*.json"))


def read_hand_marks(folder: Path) -> Mapping[str, HandMark]:
    """The latest mark for each answer, over all the folder's files."""
    entries = [entry for path in files_in(folder) for entry in _entries(path)]
    return dict(sorted(entries, key=lambda entry: entry[1].time))


def _entries(path: Path) -> list[tuple[str, HandMark]]:
    try:
        content = json.loads(path.read_bytes())
        if (content["format"], content["version"]) != (FORMAT, 1):
            raise ValueError("it is of another format")
        entries = [
            (key, HandMark(own["mark"], float(own["out_of"]), str(own["comment"]), float(own["time"])))
            for key, own in content["marks"].items()
        ]
        for _, own in entries:
            if own.mark is not None and not 0 <= own.mark <= own.out_of:
                raise ValueError(f"it gives {own.mark} out of {own.out_of:g}")
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{path} cannot be read ({error}). Remove it, and save again from written.html.") from None
    return entries

"""A folder of student copies, in which no file of the student's is ever replaced."""

import hashlib
import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import nbformat

from ...base.errors import InputError
from ...exercises.editions.lesson_file import STUDENTS_FOLDER, LessonFile, file_of, lessons_in
from .correction import corrected
from .solved import read_notebook

_DELIVERED = ".nlwidgets-delivered.json"


class StudentFolder:
    """Remembers under which name it received each edition, in order. Without that, the worst is a spare copy.

    Each delivery returns the name that the content has here, and a line on what was done.
    """

    def __init__(self, path: Path, word: str) -> None:
        self.path, self._word = path, word
        try:
            self._names = {key: Path(name) for key, name in json.loads((path / _DELIVERED).read_bytes()).items()}
        except (OSError, ValueError, TypeError, AttributeError):
            self._names = {}

    def deliver_file(self, name: Path, content: bytes, must_keep_name: bool = False) -> tuple[Path, str]:
        """A changed file arrives beside the old one. If code works its name out, the old one steps aside instead."""
        edition, target = _edition(name, content), self.path / name
        if (
            (known := self._names.get(edition))
            and (self.path / known).is_file()
            and (known == name or not must_keep_name)
        ):
            return known, f"kept    {self.path / known}"
        if must_keep_name and target.is_file() and target.read_bytes() != content:
            aside = target.rename(self.path / self._free_name(name, "earlier"))
            return name, f"{self._write(name, edition, content)[1]} (the one that you had is now {aside.name})"
        return self._write(name, edition, content)

    def deliver_notebook(self, name: Path, notebook: Any) -> tuple[Path, str]:
        """Whatever differs from the last delivery is a correction, even a return to an earlier edition."""
        content = _bytes(notebook)
        edition, target = _edition(name, content), self.path / name
        delivered = {key: own for key, own in self._names.items() if self._number(own, name, self._word) is not None}
        present = [own for own in dict.fromkeys([name, *delivered.values()]) if (self.path / own).is_file()]
        if list(delivered)[-1:] == [edition] and (delivered[edition] in present or name in present):
            kept = delivered[edition] if delivered[edition] in present else name  # They may have tidied up.
            return kept, f"kept    {self.path / kept}"
        if self._word == "updated" and target.is_file() and (len(present) > 1 or target.read_bytes() != content):
            copies = {own: copy for own in present if (copy := _readable(self.path / own))}
            by_time = sorted(copies, key=lambda own: (self.path / own).stat().st_mtime_ns)
            if copies:
                content = _bytes(
                    corrected(notebook, copies.get(present[-1]), [copies[own] for own in by_time], name.name)
                )
        return self._write(name, edition, content)

    def lessons(self) -> dict[str, LessonFile]:
        """Those whose notebooks are still here."""
        found = lessons_in(self.path / STUDENTS_FOLDER)[0]
        return {
            own.lesson: own
            for own in found
            if any((self.path / name).exists() for name in (own.notebook, f"{own.lesson}.ipynb"))
        }

    def deliver_questions(self, lesson: LessonFile, earlier: LessonFile | None) -> list[str]:
        """This file is not the student's work, so it is replaced. It keeps all that their older copies ask."""
        asked = {entry.id for entry in lesson.questions}
        withdrawn = [replace(e, withdrawn=True) for e in (earlier.questions if earlier else []) if e.id not in asked]
        lesson = replace(lesson, questions=[*lesson.questions, *withdrawn])
        path, content = file_of(self.path / f"{lesson.lesson}.ipynb", STUDENTS_FOLDER), lesson.to_bytes()
        is_there = path.is_file()
        if not lesson.questions or (is_there and path.read_bytes() == content):
            return []
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
        return [f"updated {path}"] if is_there else []

    def _write(self, name: Path, edition: str, content: bytes) -> tuple[Path, str]:
        target = self.path / name
        is_there = target.is_file() and target.read_bytes() == content
        placed = name if is_there or not target.exists() else self._free_name(name, self._word)
        if not is_there:
            target.parent.mkdir(parents=True, exist_ok=True)
            with (self.path / placed).open("xb") as file:
                file.write(content)
        self._names = {key: own for key, own in self._names.items() if own != placed and key != edition} | {
            edition: placed
        }
        (self.path / _DELIVERED).write_text(json.dumps({k: v.as_posix() for k, v in self._names.items()}, indent=0))
        beside = f" (beside your {target.name}, which is unchanged)" * (placed != name)
        return placed, f"{'kept ' if is_there else 'wrote'}   {self.path / placed}{beside}"

    def _free_name(self, name: Path, word: str) -> Path:
        """Numbered above all the others, so that the newest looks it."""
        others = (name.with_name(path.name) for path in (self.path / name).parent.iterdir())
        number = 1 + max(self._number(other, name, word) or 0 for other in others)
        return name.with_stem(f"{name.stem}-{word}" + (f"-{number}" if number > 1 else ""))

    @staticmethod
    def _number(other: Path, name: Path, word: str) -> int | None:
        """0 for the name itself, 1 for NAME-word, n for NAME-word-n, and None for any other."""
        match = re.fullmatch(rf"{re.escape(name.stem)}(-{word}(?:-(\d+))?)?{re.escape(name.suffix)}", other.name)
        return int(match[2] or bool(match[1])) if match else None


def _edition(name: Path, content: bytes) -> str:
    return hashlib.sha256(name.as_posix().encode() + content).hexdigest()[:16]


def _bytes(notebook: Any) -> bytes:
    return (nbformat.writes(notebook) + "\n").encode()


def _readable(path: Path) -> Any:
    try:
        return read_notebook(path)
    except InputError:
        return None

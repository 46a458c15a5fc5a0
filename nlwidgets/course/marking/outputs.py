"""Write marking's files over those of an earlier run, and over nothing else."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path

from ...base.errors import InputError

FEEDBACK = "feedback"
_NAMES = ("marks.csv", "class.csv", "canvas.csv", "moodle.csv", "mistakes.html", "written.html", f"{FEEDBACK}/*.html")
_RECORD = ".nlwidgets-marking.json"
_OWN_START = re.compile(rb'\xef\xbb\xbfname[,;]total[,;]out of|<!doctype html>\n.*content="nlwidgets"')


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


class OutFolder:
    """Keeps a record of what it wrote, by which it knows a file that the instructor has since edited."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._written = dict(json.loads((path / _RECORD).read_bytes()))
        except (OSError, ValueError, TypeError):
            self._written = {}

    def own_files(self) -> list[Path]:
        return [file for pattern in _NAMES for file in self.path.glob(pattern) if self._name(file) in self._written]

    def check(self, *names: str) -> None:
        for name in names:
            file = self.path / name
            if file.exists() and name not in self._written and not _OWN_START.match(file.read_bytes()[:200]):
                raise InputError(f"{file} exists, and marking did not write it. Choose another folder with --out.")

    def replace(self, contents: Mapping[str, bytes]) -> Iterator[Path]:
        """Yields the new name of each edited file. An earlier run's other files go, as their marks are out of date."""
        self.check(*contents)
        for file in self.own_files():
            if _digest(file.read_bytes()) != self._written[self._name(file)]:
                spares = (file.with_stem(f"{file.stem}-edited-{number}") for number in count(1))
                yield file.rename(next(spare for spare in spares if not spare.exists()))
            else:
                file.unlink()
        # The record comes first, so that the files of a run that is cut short are still known to the next.
        self.path.mkdir(parents=True, exist_ok=True)
        self._written = {name: _digest(content) for name, content in contents.items()}
        (self.path / _RECORD).write_text(json.dumps(self._written, indent=0), encoding="utf-8")
        for name, content in contents.items():
            (self.path / name).parent.mkdir(exist_ok=True)
            (self.path / name).write_bytes(content)

    def _name(self, file: Path) -> str:
        return file.relative_to(self.path).as_posix()

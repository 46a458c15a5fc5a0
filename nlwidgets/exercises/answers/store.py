"""Keep answers on disk: at once, atomically, and safely when several kernels share a folder."""

import os
import secrets
from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any
from weakref import WeakSet

from filelock import FileLock

from .record import Answers, Damaged, Event, NewerFormat

FILE_NAME = "nlwidgets-answers.json"
_LOCK_SECONDS = 10
_parsed = lru_cache(maxsize=1)(Answers.from_bytes)  # Every card reads the file, which has seldom changed.


class Store:
    """The answers file at `path`; with None, answers are kept in memory alone.

    What cannot be written stays in memory, goes into downloads, and is written with the next change that can be.
    Each of `watchers` has a method `answers_changed(question)`, where None stands for any question or the name.
    """

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.watchers: WeakSet[Any] = WeakSet()
        self._seen = self._unsaved = Answers()
        self._trouble = self._damage = ""

    @property
    def notices(self) -> list[str]:
        """What the student should know about the file."""
        return [notice for notice in (self._damage, self._trouble) if notice]

    def read(self) -> Answers:
        """Reading never creates the file."""
        try:
            self._seen = self._load()
        except Damaged:
            self._save(lambda answers: answers, may_be_empty=False)
        except (OSError, NewerFormat) as error:
            self._report(error)
        return self._with_unsaved(self._seen)

    def add(self, event: Event) -> None:
        self._change(lambda answers: replace(answers, events=(*answers.events, event)), event["question"])

    def rename(self, name: str) -> None:
        self._change(lambda answers: replace(answers, name=_one_line(name)))

    def identify(self, student_id: str) -> None:
        self._change(lambda answers: replace(answers, student_id=_one_line(student_id)))

    def catch_up(self) -> None:
        """Show what other kernels have added."""
        self._tell(None)

    def merge(self, more: Answers) -> None:
        self._change(lambda answers: answers.merged(more))

    def _change(self, edit: Callable[[Answers], Answers], question: str | None = None) -> None:
        if self.path is None or not self._save(edit):
            self._unsaved = edit(self._with_unsaved(self._seen))
        self._tell(question)

    def _tell(self, question: str | None) -> None:
        for watcher in list(self.watchers):
            watcher.answers_changed(question)

    def _with_unsaved(self, saved: Answers) -> Answers:
        unsaved = self._unsaved
        student_id = unsaved.student_id or saved.student_id
        return replace(saved.merged(unsaved), name=unsaved.name or saved.name, student_id=student_id)

    def _load(self) -> Answers:
        try:
            return _parsed(self.path.read_bytes()) if self.path else Answers()
        except FileNotFoundError:
            return Answers()

    def _save(self, edit: Callable[[Answers], Answers], may_be_empty: bool = True) -> bool:
        assert self.path
        try:
            with FileLock(self.path.with_name(f".{self.path.name}.lock"), timeout=_LOCK_SECONDS):
                answers = edit(self._with_unsaved(self._load_or_set_aside(self.path)))
                if may_be_empty or answers != Answers():
                    _write_atomically(self.path, answers.to_bytes())
        except (OSError, NewerFormat, NotImplementedError) as error:  # Some network drives cannot lock.
            self._report(error)
            return False
        self._seen, self._unsaved, self._trouble = answers, Answers(), ""
        return True

    def _load_or_set_aside(self, path: Path) -> Answers:
        try:
            return self._load()
        except Damaged as error:
            aside = path.rename(path.with_name(f"{path.name}.damaged-{secrets.token_hex(3)}"))
            self._damage = (
                f"The answers file could not be read, because {error}. It is kept as {aside.name}. If you have "
                "a downloaded copy, restore it in the progress panel."
            )
            return self._seen

    def _report(self, error: Exception) -> None:
        cause = getattr(error, "strerror", None) or str(error).rstrip(".")
        self._trouble = (
            f"Your answers cannot be saved to {self.path}: {cause}. They last until the kernel stops, so download "
            "them from the progress panel."
        )


def _one_line(text: str) -> str:
    return " ".join(text.split())[:100]


def _write_atomically(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{path.name}.draft")
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def current_store() -> Store:
    """The file that NLWIDGETS_ANSWERS names, or else the one beside the notebook."""
    from IPython import get_ipython

    # A kernel starts in its notebook's folder, and remembers that after the student changes directory.
    folder = Path(getattr(get_ipython(), "starting_dir", None) or Path.cwd())
    return _store_at(folder / Path(os.environ.get("NLWIDGETS_ANSWERS") or FILE_NAME).expanduser())


@cache
def _store_at(path: Path) -> Store:
    return Store(path)

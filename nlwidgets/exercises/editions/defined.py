"""Lets a question say what it was built from, and which edition it is."""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any

from ..answers.record import History, is_of_first_release
from .changes import Saved, saved
from .definition import RECORDED, Definition
from .lesson_file import KEYS_FOLDER, Edition, Entry, lesson_folder, lessons_in


@dataclass(frozen=True)
class Issued:
    """The edition that a notebook shows, among the others. `newest_notebook` holds the newest."""

    entry: Entry
    shown: Edition
    newest_notebook: str = ""


_issued: ContextVar[Issued | None] = ContextVar("issued", default=None)


@contextmanager
def issuing(issued: Issued) -> Iterator[None]:
    """A question built in this block comes from a lesson's file."""
    token = _issued.set(issued)
    try:
        yield
    finally:
        _issued.reset(token)


class Defined:
    """A base of every question. It notes the arguments of each of this package's constructors that takes an id."""

    task: Any
    definition: Definition | None = None

    def __init_subclass__(cls, defines_itself: bool = False, **options: Any) -> None:
        super().__init_subclass__(**options)
        build = vars(cls).get("__init__")
        if build is None or defines_itself or not cls.__module__.startswith("nlwidgets."):
            return
        names = list(inspect.signature(build).parameters)[1:]

        @wraps(build)
        def noting(self: Defined, *by_place: Any, **by_name: Any) -> None:
            by_place, by_name = tuple(map(_kept, by_place)), {name: _kept(value) for name, value in by_name.items()}
            if self.definition is None:
                self.definition = Definition.of(cls.__name__, dict(zip(names, by_place, strict=False)) | by_name)
            build(self, *by_place, **by_name)

        if names[:1] == ["id"]:
            cls.__init__ = noting  # type: ignore[assignment]

    def __new__(cls, *arguments: Any, **options: Any) -> Any:
        question = super().__new__(cls)
        if issued := _issued.get():
            question.issued = issued
        return question

    @cached_property
    def issued(self) -> Issued:
        """For a question that a notebook builds itself. Only the course's own have earlier editions on record."""
        own = self.definition or Definition(RECORDED, self.task.public())
        name = own.edition if self.definition else self.task.edition
        for lesson in lessons_in(lesson_folder() / KEYS_FOLDER)[0]:
            for entry in lesson.asked:
                if entry.id == self.task.id and (known := entry.edition(name)):
                    return Issued(entry, known)
        edition = Edition(name, [own])
        return Issued(Entry(self.task.id, [edition]), edition)

    @property
    def edition(self) -> str:
        """Goes into each attempt. It changes with the key or the options, and not with the prompt."""
        return self.issued.shown.name

    @property
    def correction(self) -> str:
        """What to say, in plain text, if this notebook's question has since been corrected or withdrawn."""
        issued = self.issued
        if issued.entry.withdrawn:
            return "This question has been withdrawn from the lesson."
        if issued.shown.corrected and issued.newest_notebook:
            return f"This question has been corrected. The new one is in {issued.newest_notebook}."
        return ""

    def saved(self, history: History) -> Saved | None:
        """The last attempt, as this edition sees it."""
        if not (attempt := history.last_attempt):
            return None
        judge = self.task.judge
        if judge and is_of_first_release(attempt):
            judge = judge.judge_version_1
        return saved(attempt, self.issued.entry, self.issued.shown, judge)

    def repeats(self, history: History, answer: Any) -> bool:
        """Whether this answer to this key is the last attempt already."""
        last = self.saved(history)
        return last is not None and not last.changed and last.answer == answer


def _kept(value: Any) -> Any:
    return list(value) if isinstance(value, Iterator) else value

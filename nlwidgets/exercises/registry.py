"""The questions built in this kernel, and the circumstances in which the next one is built."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from .answers.store import Store, current_store

_built: dict[str, Any] = {}
listeners: list[Callable[[Any], None]] = []
"""Each is called with every question of the notebook's own, as it is built."""


@dataclass(frozen=True)
class Setting:
    """Where a question keeps its answers, which variant it is, and whether it is one of the notebook's own."""

    store: Store
    variant: int | None = None
    is_listed: bool = True


_setting: ContextVar[Setting | None] = ContextVar("setting", default=None)


def current_setting() -> Setting:
    return _setting.get() or Setting(current_store())


@contextmanager
def building(store: Store, variant: int | None = None) -> Iterator[None]:
    """Questions built in this block are parts of another: a practice round, or a student's variant."""
    token = _setting.set(Setting(store, variant, is_listed=False))
    try:
        yield
    finally:
        _setting.reset(token)


def register(question: Any) -> None:
    _built[question.id] = question
    for listener in listeners:
        listener(question)
    for watcher in list(question.store.watchers):
        watcher.answers_changed("")


def questions() -> dict[str, Any]:
    """The open questions built in this kernel, by id and in order."""
    return {name: question for name, question in _built.items() if question.comm is not None}

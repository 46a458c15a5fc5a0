"""Plain sentences about a fit, raised in code as warnings."""

import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_PACKAGE = str(Path(__file__).parents[1])
_gathered: ContextVar[list[str] | None] = ContextVar("gathered", default=None)


class FitWarning(UserWarning):
    """Something the user should know about a fit: rows dropped, knots merged, rank lost, separation."""


def warn(*notes: str) -> None:
    """Warn of each note, at the line of the user's code that asked for the work."""
    if (gathered := _gathered.get()) is not None:
        gathered.extend(notes)
        return
    if not notes:
        return
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_code.co_filename.startswith(_PACKAGE):
        frame, level = frame.f_back, level + 1
    for note in notes:
        warnings.warn(note, FitWarning, stacklevel=level)


@contextmanager
def gathering_notes() -> Iterator[list[str]]:
    """Collect the block's notes in a list, in place of warning of them. Other threads warn as usual."""
    notes: list[str] = []
    token = _gathered.set(notes)
    try:
        yield notes
    finally:
        _gathered.reset(token)


def counted(count: int, noun: str) -> str:
    """Write "1 row" or "2 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[object], most: int = 6) -> str:
    """Join the first few items for use in a sentence."""
    words = [f"{item:.10g}" if isinstance(item, float) else repr(item) for item in items]
    return ", ".join(words[:most]) + (f" and {len(words) - most:,} more" if len(words) > most else "")

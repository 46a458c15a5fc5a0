"""Find which widgets a user's variables still lead to."""

import gc
from collections.abc import Iterable, Sequence
from types import FrameType, FunctionType, ModuleType
from typing import Any

import numpy as np
from IPython import InteractiveShell
from ipywidgets import Widget

from .lifetime import parts_of

MOST_OBJECTS = 200_000
"""A search gives up after this many containers, and then nothing is freed."""


def out_of_reach(widgets: Sequence[Widget], roots: Iterable[Any]) -> list[Widget]:
    """Those that `roots` lead neither to, nor to one of their own parts. A control that was passed in is not one."""
    if not widgets or (named := widgets_among(roots)) is None:
        return []
    in_use = _with_parts([*named, *(widget for widget in widgets if named & _own_parts(widget))])
    return [widget for widget in widgets if widget not in in_use]


def widgets_among(roots: Iterable[Any]) -> set[Widget] | None:
    """Look through containers, attributes and closures, but into no widget. None if there is too much to search."""
    found, seen, waiting = set(), {}, list(roots)
    while waiting:
        value = waiting.pop()
        if id(value) in seen:
            continue
        seen[id(value)] = value
        if len(seen) > MOST_OBJECTS:
            return None
        if issubclass(type(value), Widget):
            found.add(value)
        else:
            waiting += [held for held in _held_by(value) if gc.is_tracked(held) or type(held) is np.ndarray]
    return found


def _held_by(value: Any) -> Iterable[Any]:
    kind = type(value)
    if issubclass(kind, ModuleType | FrameType | InteractiveShell):  # These lead to everything.
        return ()
    if issubclass(kind, type):
        return vars(value).values() if value.__module__ == "__main__" else ()
    if kind is FunctionType:
        return value.__closure__, value.__defaults__, value.__kwdefaults__
    if kind is np.ndarray:
        return value.flat if value.dtype == object else ()
    return gc.get_referents(value)


def _own_parts(widget: Widget) -> set[Widget]:
    return _with_parts([widget]) - _with_parts(getattr(widget, "borrowed", ()))


def _with_parts(widgets: Iterable[Widget]) -> set[Widget]:
    found, waiting = set(), list(widgets)
    while waiting:
        if (widget := waiting.pop()) not in found:
            found.add(widget)
            waiting += [*parts_of(widget), *getattr(widget, "borrowed", ())]
    return found

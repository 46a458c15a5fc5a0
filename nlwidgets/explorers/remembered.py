"""Put an explorer back where a student left it.

That happens once its cell has ended, so the cell's own code sees what the call asked for.
"""

import math
import os
import re
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from traitlets import TraitError

from ..charts.cells import Cells, running_cells
from ..charts.reach import widgets_among
from ..charts.shown import Shown
from .fingerprint import fingerprint
from .positions_file import PositionsFile

MOVED = "This is where you left it. Reset goes back to the start."
COMMITTED = "What you committed to earlier still stands."
_SAVE_SECONDS = 0.25


class Remembered(Shown):
    """Mix into a `Dashboard`, whose `controls`, `holding` and `refresh` it uses."""

    reminder = ""
    """A sentence to show while the explorer is where an earlier run left it."""
    _call = ""
    _memory: "_Memory | None" = None

    def __new__(cls, *arguments: Any, **options: Any) -> Self:
        explorer = super().__new__(cls)
        if _notebook() and running_cells():
            # A projector's large type is no reason to start afresh.
            named = sorted((name, value) for name, value in options.items() if name != "large")
            explorer._call = f"{cls.__name__} {fingerprint(arguments, named)}"
        return explorer

    def extra_state(self) -> Any:
        """What else to remember, beside the controls' values, as plain JSON data."""
        return None

    def restore_extra_state(self, state: Any) -> None:
        """Take back what `extra_state` gave. An update follows."""

    def shown_by(self, cells: Cells) -> None:
        if self._call and not self._memory:
            twins = sum(getattr(other, "_call", "") == self._call for other in cells.showing[cells.running])
            self._memory = _Memory(self, f"{cells.running} {self._call} {twins + 1}", _keeper_for(cells))
            cells.after.append(self._memory.restore)
        super().shown_by(cells)

    def still_changed(self) -> None:
        super().still_changed()
        if self._memory:
            self._memory.record()


class _Memory:
    """One explorer's entry in the file."""

    def __init__(self, explorer: Any, key: str, keeper: "_Keeper") -> None:
        self._explorer, self._key, self._keeper = explorer, key, keeper
        self._start = self._positions()

    def record(self) -> None:
        """What a cell's code changes is not the student's doing, and the next run does it again."""
        if not self._keeper.cells.running:
            moved, extra = self._positions(), self._explorer.extra_state()
            moved = {} if moved == self._start else moved
            self._keeper.put(self._key, {"controls": moved, "extra": extra} if moved or extra else {})

    def restore(self) -> None:
        explorer, entry = self._explorer, self._keeper.file.get(self._key)
        self._start = self._positions()
        if not entry or explorer.comm is None:
            return
        with explorer.holding():
            with suppress(LookupError, TypeError, ValueError):
                if entry.get("extra"):
                    explorer.restore_extra_state(entry["extra"])
            self._move(entry["controls"])
        if self._positions() != entry["controls"]:  # The update may have widened a control's range.
            with explorer.holding():
                self._move(entry["controls"])
        explorer.reminder = MOVED if self._positions() != self._start else COMMITTED if entry.get("extra") else ""
        explorer.refresh()

    def _positions(self) -> dict[str, Any]:
        positions = {}
        for name, control in self._explorer.controls.items():
            try:
                positions[name] = _plain(control.value)
            except TypeError:  # Such as a model, chosen from a list.
                if hasattr(control, "index"):
                    positions[name] = {"index": _plain(control.index)}
        return positions

    def _move(self, positions: dict[str, Any]) -> None:
        """A position that a control refuses is passed over."""
        for name, position in positions.items():
            with suppress(TraitError, LookupError, TypeError, ValueError):
                control = self._explorer.controls[name]
                if isinstance(position, dict):
                    control.index = _tuples(position["index"])
                else:
                    control.value = _tuples(position)


class _Keeper:
    """Keeps the file current, and lets no later cell read a restored explorer in silence."""

    def __init__(self, cells: Cells) -> None:
        self.cells, self.file = cells, PositionsFile(Path(_notebook()))
        self._lock = threading.Lock()
        self._is_resting = self._is_unsaved = False
        cells.before.append(self._warn_of_use)

    def put(self, key: str, entry: dict[str, Any]) -> None:
        """A click is written at once, and a drag a few times a second."""
        with self._lock:
            if entry == self.file.get(key):
                return
            self.file.put(key, entry)
            self._is_unsaved = True
        if not self._is_resting:
            self._save()

    def _save(self) -> None:
        with self._lock:
            self._is_resting, self._is_unsaved = self._is_unsaved, False
            if self._is_resting:
                self.file.save()
                self.cells.call_later(_SAVE_SECONDS, self._save)

    def _warn_of_use(self, source: str) -> None:
        restored = [one for shown in self.cells.showing.values() for one in shown if getattr(one, "reminder", "")]
        if not restored:
            return
        watched = {widget for explorer in restored for widget in (explorer, *explorer.controls.values())}
        for name, value in self.cells.names().items():
            is_read = re.search(rf"(?<![\w.]){re.escape(name)}\b(?!\s*=[^=])", source)
            if is_read and watched & (widgets_among([value]) or set()):
                print(f"Note: `{name}` is as you left it earlier, so numbers here may differ from the lesson's text.")


_keeper_for = cache(_Keeper)


def _notebook() -> str:
    """Jupyter Server tells each kernel the path of its notebook."""
    path = os.environ.get("JPY_SESSION_NAME", "")
    return path if path.endswith(".ipynb") and Path(path).is_absolute() else ""


def _plain(value: Any) -> Any:
    """Raises TypeError for what JSON cannot hold."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [_plain(member) for member in value]
    if value is None or isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    raise TypeError(f"{type(value).__name__} is not plain data.")


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value

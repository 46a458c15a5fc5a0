"""What a widget of ours does as a cell's output."""

import logging
import os
import re
import time
from contextlib import suppress
from functools import cache
from typing import Any

from ipywidgets import Widget

from ..base.stills import FOLDER_VARIABLE, MARK, Stills
from .cells import Cells, running_cells

_QUIET_SECONDS = 1.5
_TICK_SECONDS = 0.05
_JUPYTER_CELL_ID = re.compile(r"[\w-]+")  # An editor that saves notebooks by itself, as VS Code does, sends a URI.


class Shown:
    """Mix into a widget, before its widget class. It writes `still`, and calls `still_changed`."""

    outer: "Shown | None" = None
    """The widget that this one is shown inside, whose still form changes with it."""
    _writer: "_StillWriter | None" = None

    def still(self) -> dict[str, Any]:
        """A MIME bundle of the widget as it stands, for wherever there is no kernel."""
        raise NotImplementedError

    def still_changed(self) -> None:
        """Say that `still` would now give something else. Cheap enough for every frame of a drag."""
        if self._writer:
            self._writer.add(self)
        if self.outer:
            self.outer.still_changed()

    def shown_by(self, cells: Cells) -> None:
        """The running cell has put this widget on a page."""
        cells.showing[cells.running].append(self)

    def retire(self: Any) -> None:
        """No page shows this widget any more, and no name refers to it."""
        if self._writer:
            self._writer.discard(self)
        self.close()

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        live = Widget._repr_mimebundle_(self, **options)
        if cells := running_cells():
            self.shown_by(cells)
            if (folder := os.environ.get(FOLDER_VARIABLE)) and _JUPYTER_CELL_ID.fullmatch(cells.running):
                self._writer = _writer_for(cells, folder)
                self._writer.add(self)
                cells.after.append(self._writer.postpone)
                return live | {MARK: {"version": 1}}
        return live | self.still()


class _StillWriter:
    """Draws still forms one at a time: when nothing has happened for a while, or at once if a save is waiting."""

    def __init__(self, cells: Cells, folder: str) -> None:
        self._cells, self._stills = cells, Stills(folder)
        self._stale: dict[str, Any] = {}
        self._is_ticking = False
        self.postpone()
        cells.before.append(lambda _: cells.after.append(self.postpone))

    def postpone(self) -> None:
        self._due = time.monotonic() + _QUIET_SECONDS

    def add(self, widget: Any) -> None:
        self.postpone()
        if widget.comm is None or widget.model_id in self._stale:
            return
        self._stale[widget.model_id] = widget
        with suppress(OSError):  # The tick will meet the same trouble, and log it.
            self._stills.mark_stale(widget.model_id)
        if not self._is_ticking:
            self._is_ticking = True
            self._cells.call_later(_TICK_SECONDS, self._tick)

    def discard(self, widget: Any) -> None:
        if widget.comm is not None:
            self._stale.pop(widget.model_id, None)
            with suppress(OSError):
                self._stills.discard(widget.model_id)

    def _tick(self) -> None:
        waiting = list(self._stale)
        wanted = list(filter(self._stills.is_wanted, waiting))
        for model_id in wanted or (waiting[:1] if time.monotonic() > self._due else []):
            self._write(model_id, self._stale.pop(model_id))
        self._is_ticking = False  # Before looking, so that what another thread adds is not missed.
        if self._stale:
            self._is_ticking = True
            self._cells.call_later(_TICK_SECONDS, self._tick)

    def _write(self, model_id: str, widget: Any) -> None:
        try:
            if widget.comm is None:
                self._stills.discard(model_id)
            else:
                self._stills.write(model_id, widget.still())
        except Exception:  # No cell is running to show it.
            logging.getLogger(__name__).exception("The still form of %r could not be kept.", widget)


_writer_for = cache(_StillWriter)

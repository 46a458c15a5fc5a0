"""Follow the cells that a notebook's page runs, and free what a cell showed once it has been run again.

Only a front end names its cells, so none of this happens in a script, a test, an export or marking.
"""

import gc
import threading
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import Any

from IPython import get_ipython
from ipywidgets import Widget

from .lifetime import Owner
from .reach import out_of_reach

_COLLECT_SECONDS = 0.5


class Cells:
    """`before` holds functions to call with each cell's source. `after` holds those to call when this cell ends."""

    def __init__(self, shell: Any) -> None:
        self.shell = shell
        self.before: list[Callable[[str], None]] = []
        self.after: list[Callable[[], None]] = []
        self.showing: defaultdict[str, list[Any]] = defaultdict(list)
        self._replaced: list[Any] = []
        self._will_collect = False
        self._running = {threading.get_ident(): _requesting_cell(shell)}
        shell.events.register("pre_run_cell", self._begin)
        shell.events.register("post_run_cell", self._end)

    @property
    def running(self) -> str:
        """The id of the cell whose code this is. Empty in a widget's callback, which may have a thread of its own."""
        return self._running.get(threading.get_ident(), "")

    def names(self) -> dict[str, Any]:
        """The user's variables, without IPython's own such as `_`, `_7` and `Out`."""
        hidden = self.shell.user_ns_hidden
        return {
            name: value
            for name, value in list(self.shell.user_ns.items())
            if name not in hidden or hidden[name] is not value
        }

    def call_later(self, seconds: float, action: Callable[[], None]) -> None:
        """Run `action` between cells. Any thread may ask."""
        loop = self.shell.kernel.io_loop
        loop.add_callback(loop.call_later, seconds, action)

    def _begin(self, info: Any) -> None:
        cell = self._running[threading.get_ident()] = info.cell_id or ""
        self._replaced += self.showing.pop(cell, [])
        for action in self.before:
            action(info.raw_cell)

    def _end(self, _: Any) -> None:
        actions, self.after = self.after, []
        try:
            self._free_replaced()
            for action in actions:
                action()
        finally:
            self._running.pop(threading.get_ident(), None)

    def _free_replaced(self) -> None:
        """One that a name still refers to is looked at again after each later cell."""
        if not self._replaced:
            return
        on_page = [widget for widgets in self.showing.values() for widget in widgets]
        self._replaced = [widget for widget in dict.fromkeys(self._replaced) if widget not in on_page]
        roots = [*self.names().values(), *on_page]
        gone = out_of_reach(self._replaced, roots)
        # A control of ours that was passed in goes with its explorer, unless something else still has it.
        lent = [control for widget in gone for control in getattr(widget, "borrowed", ()) if isinstance(control, Owner)]
        unused = out_of_reach(lent, [*roots, *set(self._replaced).difference(gone)])
        for widget in gone:
            widget.retire()
        for control in unused:
            control.close()
        self._replaced = [widget for widget in self._replaced if widget.comm is not None]
        self._drop_closed_results()
        if gone and not self._will_collect:
            self._will_collect = True
            self.call_later(_COLLECT_SECONDS, self._collect)

    def _collect(self) -> None:
        """Widgets hold their arrays in cycles, which Python is in no hurry to free. Once serves several cells."""
        self._will_collect = False
        gc.collect()

    def _drop_closed_results(self) -> None:
        """`Out` would keep a closed explorer's data and fits in memory."""
        results = self.shell.user_ns.get("_oh", {})
        for number, result in list(results.items()):
            if isinstance(result, Widget) and result.comm is None:
                del results[number]
                for names in (self.shell.user_ns, self.shell.user_ns_hidden):
                    if names.get(f"_{number}") is result:
                        del names[f"_{number}"]


def running_cells() -> Cells | None:
    """None unless this code belongs to a cell that a front end is running."""
    shell = get_ipython()
    if not _requesting_cell(shell):
        return None
    cells = _cells_of(shell)
    return cells if cells.running else None


def _requesting_cell(shell: Any) -> str:
    kernel = getattr(shell, "kernel", None)
    return (kernel.get_parent().get("metadata") or {}).get("cellId", "") if kernel else ""


_cells_of = cache(Cells)

"""Wait for the browser to catch up."""

import asyncio
from collections.abc import Callable
from typing import Any

from IPython import get_ipython
from ipywidgets import HTML, Box

from ..charts.lifetime import Owner

_LONGEST_WAIT_SECONDS = 5


class RoundTrip(Owner, Box):
    """An invisible widget that calls back once the browser has sent everything that was typed.

    While one keystroke is on its way the browser holds back the next, but not a click or an Enter. So on a slow
    connection "check" overtakes the end of the answer. The browser also reports each new view of a widget, and
    that report cannot overtake anything.
    """

    def __init__(self) -> None:
        self._beacon = HTML(_view_count=0)
        self._beacon.observe(self._reported, "_view_count")
        self._waiting: tuple[Callable[[], object], asyncio.TimerHandle] | None = None
        self.offstage = [self._beacon]
        super().__init__(_dom_classes=["nl-hidden"])

    def then(self, callback: Callable[[], object]) -> None:
        if not hasattr(get_ipython(), "kernel"):  # Then there is no browser to wait for.
            callback()
        elif self._waiting is None:
            self._waiting = callback, asyncio.get_running_loop().call_later(_LONGEST_WAIT_SECONDS, self._finish)
            self.children = [self._beacon]

    def _reported(self, change: Any) -> None:
        if change.new > change.old:
            self._finish()

    def _finish(self) -> None:
        if self._waiting:
            (callback, timer), self._waiting, self.children = self._waiting, None, []
            timer.cancel()
            callback()

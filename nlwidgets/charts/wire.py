"""Carry drags to the kernel without waiting, and each update back as one message. wire.js is the other end."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache, partial
from pathlib import Path
from typing import Any

import bqplot
import traitlets
from ipywidgets import Widget

from .lifetime import parts_of
from .light import Light
from .liveness import with_liveness
from .script import Script
from .style import css

_Update = tuple[str, dict[str, Any], list[Any]]
"""A member, its message and that message's buffers."""
_STALE_MS = 35
"""A little over the gap between two positions of a drag."""
ONE_AT_A_TIME = threading.RLock()
"""Some front ends run callbacks on a second thread, beside the one that runs cells."""


@cache
def _source() -> str:
    return with_liveness(*(Path(__file__).with_name(name) for name in ("access.js", "wire.js")))


class Wire(Light):
    """Serves `widgets` and all their parts. Show `script` above them: it also brings the stylesheet.

    Until the browser has spoken through the wire, its members send their changes in the usual way.
    `around` makes a context in which the inputs of one frame are applied.
    """

    members = traitlets.Dict().tag(sync=True)
    """What each member is to wire.js, by its model id."""

    def __init__(self, *widgets: Widget, around: Callable[[], AbstractContextManager[Any]] = nullcontext) -> None:
        self._around = around
        self._comms: dict[str, Any] = {}
        self._updates: list[_Update] | None = None
        self._is_applying = False
        self._waiting: dict[tuple[str, str], dict[str, Any]] = {}
        self._heard: dict[str, Any] = {}
        self._clock_gap = self._finished = 0.0
        super().__init__(members=self._route(widgets))
        self.script = Script(_source(), self, _css=css(), _dom_classes=["nl-wire"])
        self.on_msg(self._receive)

    def adopt(self, *widgets: Widget) -> None:
        self.members = self.members | self._route(widgets)

    @contextmanager
    def frame(self) -> Iterator[None]:
        """Whatever the members change in the block, the browser gets in one message and paints at once."""
        with ONE_AT_A_TIME:
            if self._updates is not None or not self._heard:
                yield
                return
            updates: list[_Update] = []
            self._updates = updates
            try:
                yield
            finally:
                self._updates = None
                changes = [[member, data["state"], data["buffer_paths"]] for member, data, _ in updates]
                self.send({**self._heard, "changes": changes}, [buffer for *_, own in updates for buffer in own])

    def close(self) -> None:
        """A member that outlives the wire goes back to its usual messages."""
        self._heard, self._comms, self._around = {}, {}, nullcontext
        super().close()

    def _route(self, widgets: Iterable[Widget]) -> dict[str, str]:
        roles: dict[str, str] = {}
        for widget in widgets:
            if not isinstance(widget, Wire) and (member := widget.model_id) not in self._comms:
                self._comms[member] = widget.comm
                widget.comm.send = partial(self._divert, member, widget.comm.send)
                roles |= {member: _role(widget), **self._route(parts_of(widget))}
        return roles

    def _divert(self, member: str, send: Callable[..., None], data: Any = None, **rest: Any) -> None:
        with ONE_AT_A_TIME:
            is_change = data["method"] == "update" or (data["method"] == "echo_update" and self._is_applying)
            if is_change and self._updates is not None:
                self._updates.append((member, data, rest.get("buffers") or []))
            else:
                send(data=data, **rest)

    def _receive(self, _: Any, message: dict[str, Any], _buffers: Any) -> None:
        with ONE_AT_A_TIME:
            for member, kind, content in message["inputs"]:
                self._waiting[member, kind] = self._waiting.pop((member, kind), {}) | content
            self._heard = {"page": message["page"], "answers": message["number"]}
            if self._is_stale(message):
                self.send({**self._heard, "changes": [], "is_skipped": True})
                return
            inputs, self._waiting = self._waiting, {}
            with self.frame(), self._around():
                self._apply(inputs)
            self._finished = _milliseconds()

    def _is_stale(self, message: dict[str, Any]) -> bool:
        """Whether this message waited so long behind the last update that a newer one is likely to be queued too.

        If none is, the browser sends one. A timer could tell as well, but what a callback prints from a timer
        reaches no `Output` widget.
        """
        gap = _milliseconds() - message["sent"]
        self._clock_gap = gap if message["alone"] else min(gap, self._clock_gap)
        return bool(not message["is_final"] and message["sent"] + self._clock_gap + _STALE_MS < self._finished)

    def _apply(self, inputs: dict[tuple[str, str], dict[str, Any]]) -> None:
        self._is_applying = True
        try:
            for (member, kind), content in inputs.items():
                is_state = kind == "state"
                data = {"method": "update", "state": content} if is_state else {"method": "custom", "content": content}
                self._comms[member].handle_msg({"content": {"data": data}, "buffers": []})
        finally:
            self._is_applying = False


def _role(widget: Widget) -> str:
    if isinstance(widget, bqplot.Mark):
        return "rule" if getattr(widget, "has_line", False) else "mark"
    return "slider" if widget.has_trait("readout") or isinstance(widget, bqplot.Scale) else ""


def _milliseconds() -> float:
    return 1000 * time.perf_counter()

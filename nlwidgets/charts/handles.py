"""The mouse: points that can be dragged, and clicks with their coordinates."""

from collections.abc import Callable
from typing import Any

import bqplot
import numpy as np

from .layers import Layer, Scales, floats
from .light import Scatter
from .palette import HANDLE
from .pictures import Picture

_WOBBLE = 0.004


class Handles(Layer):
    """Points that move along "x", "y" or "xy", calling `on_move(index, x, y)`.

    The owner answers with `show`, which takes effect when the drag ends: moving or sorting the points under
    the mouse would make them jump. `before` holds the x and y that they had when the drag began.

    A `Wire` brings the latest drag event only. Without one, events would build a backlog, so positions are observed
    instead: the browser sends the next when the kernel has dealt with the last.
    """

    def __init__(
        self,
        scales: Scales,
        on_move: Callable[[int, float, float], None],
        along: str = "xy",
        marker: str = "circle",
        size: int = 190,
        on_tap: Callable[[int], None] | None = None,
        on_release: Callable[[], None] = lambda: None,
    ) -> None:
        self.mark = Scatter(
            scales=dict(scales),
            colors=[HANDLE],
            marker=marker,
            default_size=size,
            stroke="white",
            stroke_width=1.2,
            enable_move=True,
            update_on_move=True,
            restrict_x=along == "x",
            restrict_y=along == "y",
            preserve_domain={"x": True, "y": True},
            apply_clip=False,
        )
        self.mark._x_metadata = self.mark._y_metadata = {"echo_update": False}
        self._on_move, self._on_tap, self._on_release, self._along = on_move, on_tap, on_release, along
        self.wanted = self.before = np.empty((2, 0))
        self._dragged: int | None = None
        self._has_moved = self._is_writing = False
        self.mark.on_drag_start(self._start)
        self.mark.on_drag(self._event_arrived)
        self.mark.on_drag_end(self._end)
        self.mark.observe(self._position_arrived, ["x", "y"])

    def show(self, x: Any, y: Any) -> None:
        self.wanted = np.array(np.broadcast_arrays(floats(x), floats(y)))
        if self._dragged is None:
            self._is_writing = True
            try:
                self._update(x=self.wanted[0].copy(), y=self.wanted[1].copy())
            finally:
                self._is_writing = False

    def _start(self, _: Any, event: dict[str, Any]) -> None:
        index, scale = event["index"], self.mark.scales["x"]
        if index >= self.wanted.shape[1]:
            return
        if self._on_tap:  # A tap may have taken a point away since the browser numbered them.
            width = np.ptp(self.wanted[0]) if None in (scale.min, scale.max) else scale.max - scale.min
            if width and abs(event["point"]["x"] - self.wanted[0, index]) > 2 * _WOBBLE * width:
                return
        self._dragged, self.before, self._has_moved = index, self.wanted, False

    def _event_arrived(self, _: Any, event: dict[str, Any]) -> None:
        if event.get("is_latest") and self._dragged is not None:
            self._move(self._dragged, event["point"]["x"], event["point"]["y"])

    def _position_arrived(self, _: Any) -> None:
        if self._is_writing:
            return
        if self._dragged is None:  # With a busy kernel the last position arrives after the drag's end.
            self.show(*self.wanted)
        elif self._dragged < min(len(self.mark.x), len(self.mark.y)):
            self._move(self._dragged, self.mark.x[self._dragged], self.mark.y[self._dragged])

    def _move(self, index: int, x: float, y: float) -> None:
        place = {}
        for name, value, start in zip("xy", (x, y), self.before[:, index], strict=True):
            scale = self.mark.scales[name]
            is_fixed = None not in (scale.min, scale.max)
            value = value if name in self._along else start
            self._has_moved |= abs(value - start) > _WOBBLE * (scale.max - scale.min if is_fixed else 0) + 1e-12 * abs(
                start
            )
            place[name] = float(np.clip(value, scale.min, scale.max) if is_fixed else value)
        if self._has_moved:
            self._on_move(index, place["x"], place["y"])

    def _end(self, _: Any, event: dict[str, Any]) -> None:
        try:
            if (index := self._dragged) is not None:
                self._move(index, event["point"]["x"], event["point"]["y"])
                if self._on_tap and not self._has_moved and event.get("may_tap", True):
                    self._on_tap(index)
        finally:
            self._dragged = None
            self._on_release()
            self.show(*self.wanted)
            self.mark.send_state(["x", "y"])  # The browser has left the point where it was dropped.


class ClickPad(Picture):
    """A clear sheet over the plot that calls `on_click(x, y)`. Background clicks carry no coordinates."""

    def __init__(self, scales: Scales, on_click: Callable[[float, float], None]) -> None:
        super().__init__(scales, preserve_domain={"x": True, "y": True})
        self.mark.on_element_click(lambda _, event: on_click(event["data"]["click_x"], event["data"]["click_y"]))


def add_on_top(figure: bqplot.Figure, *marks: Any) -> None:
    """Add marks, keeping click pads above what is only looked at, and what takes the mouse above the pads."""

    def height(mark: Any) -> int:
        if getattr(mark, "enable_move", False) or mark.tooltip is not None:
            return 2
        return int(isinstance(mark, bqplot.Image) and bool(mark._element_click_handlers.callbacks))

    figure.marks = sorted([*figure.marks, *marks], key=height)

"""Upright dashed lines to drag, with a handle at the foot of each, on any bqplot figure."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import bqplot

from ..base.errors import InputError
from ..charts.handles import ClickPad, Handles, add_on_top
from ..charts.layers import Labels, Path, Paths, floats
from ..charts.lifetime import close_all
from ..charts.light import LinearScale
from ..charts.palette import HANDLE

_FOOT = 0.035


class Rules:
    """`limits` is the range in which clicks count, should the figure's x scale have no fixed ends."""

    def __init__(
        self,
        target: Any,
        limits: tuple[float, float],
        on_move: Callable[[int, float], None],
        on_click: Callable[[float], None] | None = None,
        on_tap: Callable[[int], None] | None = None,
    ) -> None:
        self.figure = getattr(target, "figure", target)
        scales = {"x": _x_scale(self.figure), "y": LinearScale(min=0, max=1, allow_padding=False)}
        self.lines = Paths(scales, 1.3, "dashed", preserve_domain={"x": True, "y": True})
        self.label = Labels(scales, HANDLE, preserve_domain={"x": True, "y": True}, apply_clip=False)
        unname = partial(self.label.show, [], [], [])
        self.handles = Handles(scales, lambda index, x, _: on_move(index, x), "x", "triangle-up", 200, on_tap, unname)
        self.handles.mark.has_line = True
        self.marks = [self.lines.mark, self.label.mark, self.handles.mark]
        if on_click:
            self.marks.append(ClickPad(scales, lambda x, _: on_click(x)).mark)
            self.marks[-1].x, self.marks[-1].y = floats(limits), floats([0, 1])
        add_on_top(self.figure, *self.marks)

    def show(self, positions: Sequence[float]) -> None:
        self.lines.show(*(Path([x, x], [0, 1], HANDLE, 0.75) for x in positions))
        scale = self.lines.mark.scales["x"]
        # A handle beyond the axis waits at its end, where it can still be reached.
        self.handles.show(floats(positions).clip(scale.min, scale.max) if scale.min is not None else positions, _FOOT)

    def name(self, position: float, text: str) -> None:
        """Write on the line that is being dragged, until it is let go."""
        self.label.show(position, 0.96, [text])

    def remove(self) -> None:
        if self.figure.comm is not None:
            self.figure.marks = [mark for mark in self.figure.marks if mark not in self.marks]
        close_all(self.marks, spare=[self.lines.mark.scales["x"]])


def _x_scale(figure: Any) -> bqplot.Scale:
    if not isinstance(figure, bqplot.Figure):
        raise InputError(f"attach() was given a {type(figure).__name__}. Give it a bqplot Figure.")
    scales = [mark.scales["x"] for mark in figure.marks if "x" in mark.scales]
    scales += [axis.scale for axis in figure.axes if axis.side in ("bottom", "top")]
    if not scales or not isinstance(scales[0], bqplot.LinearScale | bqplot.LogScale):
        raise InputError("The figure has no numeric x scale to drag along. Give it a mark or axis with a LinearScale.")
    return scales[0]

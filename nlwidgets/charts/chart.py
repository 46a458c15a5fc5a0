"""A chart: fixed axes, a legend above them, and layers."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from .contours import ColourBar
from .handles import ClickPad, Handles, add_on_top
from .layers import Dots, Labels, Layer, Paths
from .legend import Key, legend_html
from .lifetime import Owner
from .light import HTML, Axis, Figure, Layout, LinearScale, VBox
from .pictures import Cloud, Regions
from .span import Span, round_step

SHAPES = {
    "wide": (780, 420),
    "strip": (780, 156),
    "ruler": (780, 96),
    "square": (780, 560),
    "half": (390, 350),
    "third": (260, 226),
}
"""The usual size in pixels of each shape of chart. The stylesheet keeps the proportions at other widths."""

LayerType = TypeVar("LayerType", bound=Layer)


class Chart(Owner, VBox):
    """Make every layer once, in drawing order, then call its `show` as controls move.

    A span of None hides that axis and runs from 0 to 1. A layer made with `keep=True` survives `clear`, which
    removes the results of a fit that has failed.
    """

    colour_bar: ColourBar | None = None
    """Shown from the next `set_legend` on."""
    tick_room = 0
    """The fewest characters to leave room for at the y axis, so that new ticks do not shift the plot in a drag."""
    is_fresh = True
    """Whether axes that follow the fit should forget where it has been: in the first update, and after Reset."""

    def __init__(self, x: Span | None, y: Span | None, shape: str = "wide", title: str = "") -> None:
        self.shape, self.title = shape, title
        self.legend: Sequence[Key] = ()
        self.scales = {name: LinearScale(min=0, max=1, allow_padding=False) for name in "xy"}
        self.axes = {
            name: Axis(scale=self.scales[name], side=side, visible=span is not None)
            for name, side, span in (("x", "bottom", x), ("y", "left", y))
        }
        # The axes hang in a CSS margin outside the figure. With bqplot's own margins, a figure that is first
        # drawn in a hidden tab gets a negative size and fills the console with errors.
        self.figure = Figure(
            axes=list(self.axes.values()),
            fig_margin=dict.fromkeys(("top", "right", "bottom", "left"), 0),
            scale_x=self.scales["x"],
            scale_y=self.scales["y"],
            padding_y=0,
            display_toolbar=False,
            layout=Layout(height="auto", width="auto"),
        )
        self._heading = HTML(_dom_classes=["nl-legend"])
        self._results: list[Layer | Cloud] = []
        self._pads: list[ClickPad] = []
        self._is_large = False
        self.x = self.y = Span("", 0, 1)
        super().__init__([self._heading, self.figure], _dom_classes=["nl-chart", f"nl-{shape}"])
        self.set_spans(x, y)
        self.set_legend()

    def set_spans(self, x: Span | None = None, y: Span | None = None) -> None:
        """Change an axis. Do it only when the view changes, so that axes hold still while a fit moves."""
        self.x, self.y = x or self.x, y or self.y
        for name, span in (("x", self.x), ("y", self.y)):
            scale, axis = self.scales[name], self.axes[name]
            with scale.hold_sync():
                scale.min, scale.max = float(span.low), float(span.high)
            ticks = self.ticks(name)
            axis.label = span.label
            _set_ticks(axis, ticks)
        for pad in self._pads:
            pad.cover_plot()
        self.set_large(self._is_large)

    def ticks(self, axis: str) -> dict[float, str]:
        span = self.x if axis == "x" else self.y
        if span.ticks is not None:
            return {float(place): name for place, name in span.ticks.items()}
        width, height = SHAPES[self.shape]
        most = round(width / 84) if axis == "x" else max(height // 52, 4)
        for step in (round_step(span.width, steps) for steps in (most, 2 * most)):
            places = [step * k for k in range(int(np.ceil(span.low / step)), int(np.floor(span.high / step)) + 1)]
            if len(places) > 1:  # One tick gives no scale.
                break
        places = [float(f"{place:.14g}") for place in places]
        short = "{:.12g}" if 1e-4 <= step < 1e6 else "{:.6g}"
        return {place: short.format(place).replace("-", "−") for place in places}

    def set_large(self, is_large: bool) -> None:
        """Make room for the axes' text, in normal or in projector type."""
        self._is_large, size = is_large, 19 if is_large else 13
        characters = max([self.tick_room, *map(len, self.ticks("y").values())])
        is_wide = SHAPES[self.shape][0] > 400
        # Charts stacked on one x axis line up as long as their tick labels are short.
        reach = int(size * (0.56 * max(characters, 4 if is_wide else 2) + 0.8))
        self.axes["y"].label_offset, self.axes["x"].label_offset = f"{reach}px", f"{int(2.2 * size)}px"
        name_room = size if is_wide or self.y.label else 0
        self.margin = {
            "top": 8,
            "right": size if is_wide else size // 2,
            "left": reach + name_room if self.axes["y"].visible else size,
            "bottom": int(size * (2.7 if self.x.label else 1.6)) if self.axes["x"].visible else 8,
        }
        self.figure.layout.margin = " ".join(f"{self.margin[side]}px" for side in ("top", "right", "bottom", "left"))

    def set_legend(self, *keys: Key, title: str | None = None) -> None:
        self.legend, self.title = keys, self.title if title is None else title
        self._heading.value = legend_html(self.title, keys) + (self.colour_bar.html() if self.colour_bar else "")

    def add(self, layer: LayerType, keep: bool = False) -> LayerType:
        add_on_top(self.figure, layer.mark)
        if not keep:
            self._results.append(layer)
        return layer

    def paths(self, width: float = 2.5, style: str = "solid", keep: bool = False) -> Paths:
        return self.add(Paths(self.scales, width, style), keep)

    def dots(self, *style: Any, keep: bool = False, **named: Any) -> Dots:
        return self.add(Dots(self.scales, *style, **named), keep)

    def labels(self, *style: Any, keep: bool = False, **named: Any) -> Labels:
        return self.add(Labels(self.scales, *style, **named), keep)

    def regions(self) -> Regions:
        return self.add(Regions(self.scales))

    def cloud(self, rows: int, groups: int = 0, keep: bool = True) -> Cloud:
        (width, height), margin = SHAPES[self.shape], self.margin
        pixels = width - margin["left"] - margin["right"], height - margin["top"] - margin["bottom"]
        cloud = Cloud(self.scales, pixels, rows, groups)
        for layer in cloud.layers:
            self.add(layer, keep)
        return cloud

    def handles(self, on_move: Callable[[int, float, float], None], **style: Any) -> Handles:
        return self.add(Handles(self.scales, on_move, **style), keep=True)

    def on_click(self, callback: Callable[[float, float], None]) -> None:
        self._pads.append(self.add(ClickPad(self.scales, callback), keep=True))

    def clear(self) -> None:
        for layer in self._results:
            layer.clear()


def in_rows(charts: Sequence[Chart]) -> list[list[Chart]]:
    """The charts in order, side by side for as long as their shapes fit."""
    rows: list[list[Chart]] = []
    for chart in charts:
        if not rows or sum(SHAPES[other.shape][0] for other in (*rows[-1], chart)) > SHAPES["wide"][0]:
            rows.append([])
        rows[-1].append(chart)
    return rows


def _set_ticks(axis: Axis, ticks: dict[float, str]) -> None:
    """bqplot redraws an axis in a transition that keeps the labels of the moment when it was scheduled.

    So the labels go first, and a change of `num_ticks`, which is otherwise idle, schedules the last transition.
    """
    labels = {_javascript_spelling(place): name for place, name in ticks.items()}
    if labels != axis.tick_labels:
        axis.tick_labels = labels
        with axis.hold_sync():
            axis.tick_values, axis.num_ticks = np.array(list(ticks)), (axis.num_ticks or 1000) + 1


def _javascript_spelling(number: float) -> str:
    """The key under which the browser looks a tick's label up."""
    if number == 0 or 1e-6 <= abs(number) < 1e21:
        return np.format_float_positional(number + 0.0, trim="-")
    return np.format_float_scientific(number, trim="-", exp_digits=1)

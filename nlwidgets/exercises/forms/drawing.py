"""A spline drawn by dragging its points, or by typing their heights."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from io import BytesIO
from itertools import zip_longest
from typing import Any

import numpy as np
from ipywidgets import HBox, HTMLMath
from scipy.interpolate import make_interp_spline

from ...base.arrays import Floats
from ...base.notation import TEXT
from ...charts.chart import Chart
from ...charts.layers import Path
from ...charts.legend import Key
from ...charts.palette import DATA, FIT, HANDLE, TRUTH
from ...charts.span import Span, round_step, snap
from ..judging.drawing import read_heights
from ..judging.numerals import plain
from ..judging.parser import read_number
from ..judging.verdict import Unreadable
from ..prose import markdown_table, prose
from .form import Form, as_text, show_mark


class DrawingForm(Form):
    """The curve is the spline through the heights at `places`, which start at 0."""

    def __init__(
        self,
        variable: str,
        knots: Sequence[float],
        places: Sequence[float],
        extent: Sequence[float],
        coefficients: Mapping[str, str],
    ) -> None:
        self.variable, self.places, self.heights = variable, np.array(places), np.zeros(len(places))
        self.table = markdown_table(["Column", *coefficients], [["Coefficient", *coefficients.values()]])
        degree, width = len(places) - len(knots) - 1, places[-1] - places[0]
        self.grid = np.union1d(np.linspace(places[0], places[-1], 2 if degree == 1 else 80), places)
        self._through = _interpolator(self.places, knots, degree, self.grid)
        x = Span(variable, places[0] - 0.03 * width, places[-1] + 0.03 * width)
        self.chart = Chart(x, Span(f"f({variable})", extent[0], extent[1]))
        self.chart.paths(1.2, "dashed").show(*(Path([knot, knot], extent, DATA) for knot in knots))
        self.truth, self.line = self.chart.paths(7), self.chart.paths()
        self._slopes = self.chart.labels(FIT, offset=(0, -12)) if degree == 1 else None
        self.handles = self.chart.handles(self._drag, along="y")
        self.boxes = [self.text_box(f"f({place:g})", placeholder="0") for place in places]
        for box in self.boxes:
            box.observe(self._draw, "value")
        heights = HBox(self.boxes, _dom_classes=["nl-row", "nl-heights"])
        super().__init__([HTMLMath(prose(self.table)), self.chart, heights])
        self.overlay(None)
        self._draw()

    def collect(self) -> list[str] | None:
        typed = [box.value.strip() for box in self.boxes]
        return [text or "0" for text in typed] if any(typed) else None

    def fill(self, answer: Any) -> None:
        for box, height in zip(self.boxes, answer, strict=True):
            box.value = as_text(height)

    def read(self, answer: Any) -> object:
        return read_heights(answer, len(self.boxes))

    def mark(self, marks: Sequence[str]) -> None:
        for box, mark in zip_longest(self.boxes, marks, fillvalue=""):
            show_mark(box, mark)

    def overlay(self, key: Any) -> None:
        keys = [Key("drag up or down", HANDLE, "circle"), Key("your spline", FIT), Key("knots", DATA, "dashed")]
        self.chart.set_legend(*keys, *([Key("the true spline", TRUTH)] if key else []))
        self.truth.show(*([Path(self.grid, self._through @ key, TRUTH, opacity=0.6)] if key else []))

    def worked(self, key: Any) -> str:
        heights = [f"{height:.6g}".replace("-", "−") for height in key]
        return markdown_table([self.variable, *map(plain, self.places)], [["Height", *heights]])

    def on_paper(self) -> str:
        return self.table

    def picture(self) -> bytes:
        from ...charts.still import still_figure

        still_figure([self.chart]).savefig(buffer := BytesIO(), format="png")
        return buffer.getvalue()

    def _drag(self, index: int, _: float, y: float) -> None:
        self.boxes[index].value = plain(snap(y, round_step(self.chart.y.width)))

    def _draw(self, _: Any = None) -> None:
        for index, box in enumerate(self.boxes):
            with suppress(Unreadable):  # Half-way through typing a number, the point stays where it was.
                self.heights[index] = np.clip(read_number(box.value.strip() or "0"), -1e100, 1e100)
        low, high = self.chart.y.low, self.chart.y.high
        self.line.show(Path(self.grid, self._through @ self.heights))
        self.handles.show(self.places, self.heights.clip(low, high))
        if self._slopes:
            slopes = np.diff(self.heights) / np.diff(self.places)
            texts = [
                f"slope {TEXT.number(slope, 2 if abs(slope) < 10 else 3)}".replace("-", "−")
                for slope in slopes.round(9)
            ]
            self._slopes.show((self.places[1:] + self.places[:-1]) / 2, low, texts)


def _interpolator(places: Floats, knots: Sequence[float], degree: int, grid: Floats) -> Floats:
    """The matrix that turns heights at `places` into the spline's values on `grid`."""
    sequence = [places[0]] * (degree + 1) + list(knots) + [places[-1]] * (degree + 1)
    return make_interp_spline(places, np.eye(len(places)), degree, sequence)(grid)

"""A spline drawn by dragging its points, or by typing their heights."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from scipy.interpolate import make_interp_spline

from ...base.arrays import Floats
from ...base.notation import TEXT
from ...charts.chart import Chart
from ...charts.layers import Path
from ...charts.legend import Key
from ...charts.light import VBox
from ...charts.palette import DATA, FIT, HANDLE, TRUTH
from ...charts.span import Span, round_step, snap
from ...charts.wire import Wire
from ..frames import part
from ..judging.drawing import read_heights
from ..judging.numerals import plain
from ..judging.parser import read_number
from ..judging.verdict import Unreadable, is_blank
from ..prose import markdown_table, prose, verbatim
from .form import Entries, Form, as_text, text_box


class DrawingForm(Form):
    """The curve is the spline through the heights at `places`, which start as near to 0 as the axis allows."""

    def __init__(
        self,
        variable: str,
        knots: Sequence[float],
        places: Sequence[float],
        extent: Sequence[float],
        coefficients: Mapping[str, str],
    ) -> None:
        self.variable, self.places, self.heights = variable, np.array(places), np.zeros(len(places))
        self.start = float(np.clip(0, extent[0], extent[1]))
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
        self.widget = VBox([Wire(self.chart).script, self.chart])
        self.empty = [""] * len(places)

    def html(self) -> str:
        boxes = (
            f"<label>{name} {text_box(name, plain(self.start))}</label>"
            for name in (f"f({plain(x)})" for x in self.places)
        )
        return f'{prose(self.table)}{part("chart")}<div class="nl-heights">{"".join(boxes)}</div>'

    def answer_of(self, entries: Entries) -> Any:
        """A typed height is its text, and a dragged one a float: they are held to different tolerances."""
        if is_blank(entries):
            return None
        return [(entry.strip() or self.start) if isinstance(entry, str) else float(entry) for entry in entries]

    def entries_of(self, answer: Any) -> Entries:
        return [height if isinstance(height, int | float) else as_text(height) for height in answer]

    def read(self, answer: Any) -> object:
        return read_heights(answer, len(self.places))

    def overlay(self, key: Any) -> None:
        keys = [Key("drag up or down", HANDLE, "circle"), Key("your spline", FIT), Key("knots", DATA, "dashed")]
        self.chart.set_legend(*keys, *([Key("the true spline", TRUTH)] if key else []))
        self.truth.show(*([Path(self.grid, self._through @ key, TRUTH, opacity=0.6)] if key else []))

    def worked(self, key: Any) -> str:
        heights = [f"{height:.6g}".replace("-", "−") for height in key]
        return markdown_table([self.variable, *map(plain, self.places)], [["Height", *heights]])

    def on_paper(self, entries: Entries) -> str:
        heights = markdown_table([self.variable, *map(plain, self.places)], [["Your height", *map(verbatim, entries)]])
        return self.table if is_blank(entries) else f"{self.table}\n\n{heights}"

    def picture(self) -> bytes:
        from ...charts.still import still_picture

        return still_picture([self.chart])

    def _drag(self, index: int, _: float, y: float) -> None:
        self.on_drag(index, snap(y, round_step(self.chart.y.width)))

    def preview(self, entries: Entries) -> str:
        for index, entry in enumerate(entries):
            with suppress(Unreadable):  # Half-way through typing a number, the point stays where it was.
                self.heights[index] = np.clip(read_number(str(entry).strip() or self.start), -1e100, 1e100)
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
        return ""


def _interpolator(places: Floats, knots: Sequence[float], degree: int, grid: Floats) -> Floats:
    """The matrix that turns heights at `places` into the spline's values on `grid`."""
    sequence = [places[0]] * (degree + 1) + list(knots) + [places[-1]] * (degree + 1)
    return make_interp_spline(places, np.eye(len(places)), degree, sequence)(grid)

"""The shared chart of a fit over two predictors: the data on top of coloured regions."""

import numpy as np

from ...base.arrays import Floats, Points
from ...base.notation import TEXT
from ...charts.chart import Chart
from ...charts.legend import Key, class_keys
from ...charts.palette import colour_of
from ...charts.span import Span, round_step, snap
from ...compute.fit import Fit
from ...compute.sample import Sample
from .curve_view import held_notes


class RegionView:
    """A `chart` of two predictors. Classes get their colour; a numeric response is shaded from low to high."""

    def __init__(
        self, sample: Sample, x: str, y: str, shape: str = "square", title: str = "", cells: int = 160
    ) -> None:
        self.chart = Chart(Span(x, 0, 1), Span(y, 0, 1), shape, title)
        self.regions = self.chart.regions()
        self.cloud = self.chart.cloud(sample.n, len(sample.classes))
        self.cells = cells
        self.notes: list[str] = []
        self.set_data(sample, x, y)

    def set_data(self, sample: Sample, x: str, y: str) -> None:
        self.sample, self.x, self.y = sample, x, y
        spans = [Span.of_column(sample.columns[name]) for name in (x, y)]
        self.chart.set_spans(*spans)
        self.cloud.show(sample.columns[x].numbers(), sample.columns[y].numbers(), sample.y if sample.classes else None)
        self.axes = [span.low + span.width * (np.arange(self.cells) + 0.5) / self.cells for span in spans]
        self._low, self._high = np.quantile(sample.heights, [0.05, 0.95]).tolist()
        self.keys = class_keys(sample.response, sample.classes) or self._shade_keys()
        self.chart.set_legend(*self.keys)

    def _shade_keys(self) -> list[Key]:
        values = np.linspace(self._low, self._high, 3)
        step = round_step((self._high - self._low) or 1, 100)
        low, middle, high = (TEXT.number(snap(value, step) + 0.0).replace("-", "−") for value in values)
        return [
            Key(f"{self.sample.response} ≤ {low}", colour_of(0), "band"),
            Key(f"palest at {middle}", "#dddddd", "band"),
            Key(f"≥ {high}", colour_of(1), "band"),
        ]

    def grid(self, fit: Fit) -> Points:
        """The centre of every cell, row by row from the bottom, with other predictors at their typical values."""
        held = fit.held_values(self.x, self.y)
        self.notes = held_notes(fit, held)
        across, up = (values.ravel() for values in np.meshgrid(*self.axes))
        return {name: np.full(len(up), value) for name, value in held.items()} | {self.x: across, self.y: up}

    def show(self, fit: Fit) -> None:
        self.show_outcome(fit.outcome(self.grid(fit)))

    def show_outcome(self, outcome: Floats) -> None:
        """Draw a `Fit.outcome` at the `grid`."""
        cells = outcome[:, -1].reshape(self.cells, self.cells)
        if self.sample.classes:
            self.regions.show_classes(cells)
        else:
            self.regions.show_shares((cells - self._low) / ((self._high - self._low) or 1))
        if np.isnan(cells).any():
            self.notes.append("The chart is blank where the data do not determine the fit.")

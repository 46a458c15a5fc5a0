"""The shared chart of a fit over two predictors: the data on top of coloured regions."""

import numpy as np

from ...base.arrays import Floats, Points
from ...charts.chart import Chart
from ...charts.legend import Key, class_keys
from ...charts.palette import colour_of
from ...charts.span import Span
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
        self.keys = class_keys(sample.response, sample.classes) or [
            Key(f"{word} {sample.response}", colour_of(side), "band") for side, word in enumerate(("low", "high"))
        ]
        self.chart.set_legend(*self.keys)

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
            low, high = np.quantile(self.sample.y, [0.05, 0.95])
            self.regions.show_shares((cells - low) / ((high - low) or 1))
        if np.isnan(cells).any():
            self.notes.append("The chart is blank where the data do not determine the fit.")
